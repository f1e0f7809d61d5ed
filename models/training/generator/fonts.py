"""Printed symbols as coverage masks."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pipeline.core.arrays import Gray

BUILT_IN = "built-in"  # Pillow's own Aileron: on every machine, and never trained on.
DIGIT_HEIGHT = 36  # In a mask, which has as much room again for tails and ascenders.

# Patterns under /usr/share. The Makefile names the Debian packages.
PRINT = (
    "**/liberation2/LiberationSans*", "**/liberation2/LiberationS*", "**/liberation2/LiberationMono*",
    "**/texgyreheros*", "**/texgyretermes*", "**/texgyrepagella*", "**/texgyreschola*", "**/texgyrebonum*",
    "**/texgyreadventor*", "**/DejaVuSans.ttf", "**/DejaVuSans-Bold.ttf", "**/DejaVuSansMono*", "**/DejaVuSerif.ttf",
    "**/RobotoTTF/Roboto-*", "**/RobotoCondensed-*", "**/RobotoSlab-*", "**/open-sans/*", "**/ClearSans-*",
    "**/inter/Inter-*", "**/lato/*", "**/Carlito-*", "**/LeagueSpartan-*", "**/Quicksand-*", "**/paratype/*",
    "**/ComicNeue-*", "**/Cantarell-*", "**/karla/*", "**/manrope/*", "**/fonts-go/Go-[BMR]*", "**/JetBrainsMono-*",
    "**/LinLibertine_R*", "**/LinBiolinum_R*", "**/OldStandard-*", "**/dosis/*", "**/B612-*", "**/GilliusADF*",
    "**/Oxygen-Sans*", "**/Tuffy*", "**/sawarabi-gothic*", "**/YanoneKaffeesatz-[BR]*", "**/opentype/play/*",
)  # fmt: skip
HAND = (
    "**/bwht/*", "**/Humor-Sans.ttf", "**/Kristi.ttf", "**/YuseiMagic*", "**/breip/*", "**/dkg*", "**/Rufscript*",
    "**/SteveHand.ttf", "**/Delphine.ttf", "**/kiloji.ttf", "**/setofont.ttf", "**/tomsontalks/*",
)  # fmt: skip
HELD_OUT = ("**/Caladea-*", "**/opentype/cabin/*", "**/UniversalisADF*")

Family = tuple[str, ...]


def families(patterns: tuple[str, ...]) -> tuple[Family, ...]:
    """The files of each family. A missing one is an error, since it would change the model unnoticed."""
    found = []
    for pattern in patterns:
        files = tuple(str(path) for path in _installed() if path.match(pattern) and "Hairline" not in path.name)
        if not files:
            raise FileNotFoundError(f"No font matches {pattern}. `make model` installs them.")
        found.append(files)
    return tuple(found)


def pick_font(choices: tuple[Family, ...], rng: np.random.Generator) -> str:
    family = choices[rng.integers(len(choices))]
    upright = [file for file in family if not any(word in file for word in ("Ital", "Obli", "It.", "I."))]
    files = upright if upright and rng.random() < 0.9 else family
    return files[rng.integers(len(files))]


@cache
def _installed() -> list[Path]:
    folders = Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts")
    return sorted(path for folder in folders for path in folder.rglob("*.[ot]tf"))


@cache
def _face(font: str) -> ImageFont.FreeTypeFont:
    face = ImageFont.load_default(100) if font == BUILT_IN else ImageFont.truetype(font, 100)
    assert isinstance(face, ImageFont.FreeTypeFont)
    _, top, _, bottom = face.getbbox("8")
    return face.font_variant(size=100 * DIGIT_HEIGHT / (bottom - top))


@lru_cache(maxsize=60_000)
def glyph(font: str, text: str) -> Gray:
    """Text centred on the middle of a digit's height."""
    face = _face(font)
    mask = Image.new("L", (int(face.getlength(text)) + 20, 2 * DIGIT_HEIGHT))
    ImageDraw.Draw(mask).text((mask.width / 2, 1.5 * DIGIT_HEIGHT), text, fill=255, font=face, anchor="ms")
    return np.asarray(mask)
