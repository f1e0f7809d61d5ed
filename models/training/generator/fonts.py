"""The fonts that boards are set in, and printed symbols as masks of their ink."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pipeline.core.arrays import Gray

BUILT_IN = "built-in"  # Pillow's own Aileron: on every machine, and never trained on.

# The layout of a mask, in pixels.
DIGIT_HEIGHT = 36
MASK_HEIGHT = 2 * DIGIT_HEIGHT  # The rest is room for tails and ascenders.
SIDE_ROOM = 10  # left and right of the text

_FONT_FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts"))
_SLANTED_NAMES = ("Ital", "Obli", "It.", "I.")  # parts of the file names of italic and oblique faces
_TOO_THIN = "Hairline"
_TRIAL_SIZE = 100  # at which a font's digits are measured

# Each pattern matches the files of one family. The Makefile names the Debian packages.
PRINT = (
    "**/liberation2/LiberationSans*",
    "**/liberation2/LiberationS*",
    "**/liberation2/LiberationMono*",
    "**/texgyreheros*",
    "**/texgyretermes*",
    "**/texgyrepagella*",
    "**/texgyreschola*",
    "**/texgyrebonum*",
    "**/texgyreadventor*",
    "**/DejaVuSans.ttf",
    "**/DejaVuSans-Bold.ttf",
    "**/DejaVuSansMono*",
    "**/DejaVuSerif.ttf",
    "**/RobotoTTF/Roboto-*",
    "**/RobotoCondensed-*",
    "**/RobotoSlab-*",
    "**/open-sans/*",
    "**/ClearSans-*",
    "**/inter/Inter-*",
    "**/lato/*",
    "**/Carlito-*",
    "**/LeagueSpartan-*",
    "**/Quicksand-*",
    "**/paratype/*",
    "**/ComicNeue-*",
    "**/Cantarell-*",
    "**/karla/*",
    "**/manrope/*",
    "**/fonts-go/Go-[BMR]*",
    "**/JetBrainsMono-*",
    "**/LinLibertine_R*",
    "**/LinBiolinum_R*",
    "**/OldStandard-*",
    "**/dosis/*",
    "**/B612-*",
    "**/GilliusADF*",
    "**/Oxygen-Sans*",
    "**/Tuffy*",
    "**/sawarabi-gothic*",
    "**/YanoneKaffeesatz-[BR]*",
    "**/opentype/play/*",
)
# Typewriter, pixel and display faces, old-style figures, slashed zeros and print that imitates handwriting.
UNUSUAL_PRINT = (
    "**/3270/*",
    "**/agave/*",
    "**/anonymous-pro/*",
    "**/averia-gwf/*",
    "**/BebasNeue-[BR]*",
    "**/cmunrm.ttf",
    "**/cmunbx.ttf",
    "**/cmuntt.ttf",
    "**/comfortaa/*",
    "**/courier-prime/*",
    "**/DancingScript-Bold*",
    "**/DotGothic16*",
    "**/EBGaramond12-Regular*",
    "**/FiraCode-*",
    "**/hermit/*",
    "**/jura/*",
    "**/KaushanScript*",
    "**/KleeOne-*",
    "**/LeckerliOne*",
    "**/league-mono/*",
    "**/monofur/*",
    "**/OCRB.otf",
    "**/osifont*",
    "**/Px_IBM_EGA*",
    "**/Px_IBM_MDA*",
    "**/Px_IBM_VGA*",
    "**/Px_IBM_CGA*",
    "**/Px_Amstrad*",
    "**/routed-gothic/*",
    "**/andika/*",
    "**/vollkorn/*",
    "**/Purisa-Bold*",
)
HAND = (
    "**/bwht/*",
    "**/Humor-Sans.ttf",
    "**/Kristi.ttf",
    "**/YuseiMagic*",
    "**/breip/*",
    "**/dkg*",
    "**/Rufscript*",
    "**/SteveHand.ttf",
    "**/Delphine.ttf",
    "**/kiloji.ttf",
    "**/setofont.ttf",
    "**/tomsontalks/*",
    "**/NanumPen.ttf",
    "**/NanumBrush.ttf",
    "**/NanumBarunpenR.ttf",
    "**/Purisa.ttf",
    "**/Domestic_Manners.ttf",
)
HELD_OUT = (
    "**/Caladea-*",
    "**/opentype/cabin/*",
    "**/UniversalisADF*",
)
HELD_OUT_ODD = (
    "**/ocr-a/*",
    "**/opendyslexic/*",
    "**/lobstertwo/*",
    "**/StayPuft.ttf",
    "**/femkeklaver.ttf",
)

Family = tuple[str, ...]  # the files of a typeface's weights and slants


def families(patterns: tuple[str, ...]) -> tuple[Family, ...]:
    """The files of each family. A missing one is an error, since it would change the model unnoticed."""
    found = []
    for pattern in patterns:
        files = tuple(str(path) for path in _installed() if path.match(pattern) and _TOO_THIN not in path.name)
        if not files:
            raise FileNotFoundError(f"No font matches {pattern}. `make model` installs them.")
        found.append(files)
    return tuple(found)


def pick_font(choices: tuple[Family, ...], rng: np.random.Generator) -> str:
    """Any family is as likely as another, however many files it has."""
    family = choices[rng.integers(len(choices))]
    upright_files = tuple(file for file in family if not _is_slanted(file))
    must_be_upright = len(upright_files) > 0 and rng.random() < 0.9
    files = upright_files if must_be_upright else family
    return files[rng.integers(len(files))]


@lru_cache(maxsize=60_000)
def glyph(font: str, text: str) -> Gray:
    """A mask of some text, centred on the middle of a digit's height."""
    face = _face(font)
    mask = Image.new("L", (int(face.getlength(text)) + 2 * SIDE_ROOM, MASK_HEIGHT))
    middle_of_baseline = (mask.width / 2, (MASK_HEIGHT + DIGIT_HEIGHT) / 2)
    ImageDraw.Draw(mask).text(middle_of_baseline, text, fill=255, font=face, anchor="ms")
    return np.asarray(mask)


def _is_slanted(file: str) -> bool:
    return any(part in file for part in _SLANTED_NAMES)


@cache
def _installed() -> list[Path]:
    return sorted(path for folder in _FONT_FOLDERS for path in folder.rglob("*.[ot]tf"))


@cache
def _face(font: str) -> ImageFont.FreeTypeFont:
    """A font at the size where its digits are DIGIT_HEIGHT high."""
    face = ImageFont.load_default(_TRIAL_SIZE) if font == BUILT_IN else ImageFont.truetype(font, _TRIAL_SIZE)
    assert isinstance(face, ImageFont.FreeTypeFont)
    _, top, _, bottom = face.getbbox("8")
    return face.font_variant(size=_TRIAL_SIZE * DIGIT_HEIGHT / (bottom - top))
