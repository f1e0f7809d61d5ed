"""The cells of a picture that were misread or are doubtful, each with its crop."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2

from pipeline.core.arrays import Point, Position, Rgb
from pipeline.core.geometry import centre
from pipeline.core.reading import Reading
from pipeline.files.labels import Case
from pipeline.files.pictures import encode_picture
from pipeline.render.cell_patches import cut_cell
from pipeline.tuning.pairing import pair_up

CROP_SIDE = 56  # pixels


@dataclass(frozen=True, eq=False)
class Suspect:
    """One cell that is worth a look. Its tokens are in words."""

    place: Point  # in the source
    position: Position
    read: str
    labelled: str | None  # None if it is only doubtful
    jpeg: bytes  # its crop, packed since a large folder may have a hundred thousand

    @property
    def confusion(self) -> str:
        """What it has in common with others."""
        return f"Doubtful {self.read}" if self.labelled is None else f"{self.labelled} read as {self.read}"


def suspects_in(image: Rgb, readings: Sequence[Reading], case: Case | None) -> tuple[Suspect, ...]:
    pairs = pair_up(case["boards"] if case else (), [reading.board for reading in readings])
    differences = {pair.board: pair.differences for pair in pairs}
    suspects = []
    for index, reading in enumerate(readings):
        labelled = {difference.position: difference.labelled for difference in differences.get(index, ())}
        for position in dict.fromkeys((*labelled, *reading.board.doubtful)):
            suspects.append(_suspect(image, reading, position, labelled.get(position)))
    return tuple(suspects)


def _suspect(image: Rgb, reading: Reading, position: Position, labelled: str | None) -> Suspect:
    outline = reading.outlines[position]
    crop = cv2.resize(cut_cell(image, outline), (CROP_SIDE, CROP_SIDE), interpolation=cv2.INTER_AREA)
    return Suspect(
        place=centre(outline),
        position=position,
        read="unseen" if position in reading.board.unseen else reading.name_of(reading.cells[position].token),
        labelled=reading.name_of(labelled) if labelled else None,
        jpeg=encode_picture(crop, ".jpg"),
    )
