"""Pictures of variants with known answers."""

from dataclasses import replace
from functools import cache

from models.training.generator.camera import Shot
from models.training.generator.scene import plain_scene
from models.training.generator.style import Style
from models.training.generator.variant_puzzles import make_variant
from models.training.generator.variant_style import VariantStyle
from pipeline.games.sudoku.rules.rules import Rules
from resources.draw import JIGSAW, KILLER

BOXES = Rules.of_box((3, 3))
DIAGONAL = make_variant(1, BOXES.with_diagonals())
WINDOKU = make_variant(2, BOXES.with_windows())
SCREENSHOT = Shot((720, 720))
PHOTO = Shot((900, 800), angle=6, tilt=0.12, bend=0.008, shadow=0.25, blur=0.8, noise=3, quality=80)

__all__ = ["JIGSAW", "KILLER"]


def scene_of(sheet, shot=SCREENSHOT, style=None, **look):
    return plain_scene(sheet, replace(style or Style(), cell=64, variant=VariantStyle(**look)), shot)


def misprinted_killer():
    """Its first cage's sum is printed as 17 instead of 9."""
    sheet = KILLER.sheet()
    first, *others = sheet.variant.cages
    variant = replace(sheet.variant, cages=(first._replace(sum=17), *others))
    return scene_of(replace(sheet, variant=variant))


@cache
def killer():
    return scene_of(KILLER.sheet())


@cache
def jigsaw():
    return scene_of(JIGSAW.sheet())


def misprinted_jigsaw():
    """The first two cells of the third row are printed as part of the region below them."""
    sheet = JIGSAW.sheet()
    rows = [row.split() for row in sheet.variant.regions]
    rows[2][0] = rows[3][0]
    rows[2][1] = rows[3][0]
    variant = replace(sheet.variant, regions=tuple(" ".join(row) for row in rows))
    return scene_of(replace(sheet, variant=variant))
