"""The score stage: the explored tiles, their points and the rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pipeline.core.arrays import Position, positions_where
from pipeline.core.board import Board, doubts
from pipeline.core.corrections import Correction, place_corrections
from pipeline.core.geometry import as_quad, mesh_cells, mesh_corners
from pipeline.core.parameters import slider
from pipeline.core.reading import Cell, Forms, Looks, Ranking, Reading
from pipeline.core.sentences import count_of, list_positions
from pipeline.core.stage import Stage
from pipeline.core.views import View
from pipeline.games.beacon.stages.lattice import Tiling
from pipeline.games.beacon.stages.tiles import NO_TILE, TOKENS, Tiles
from pipeline.render.overlay import overlay_view
from pipeline.vision.source import Source

POINTS = {"o": 1, "B": 2, "L": 3}
_RANKS = ((25, "Novices"), (35, "Sailors"), (45, "Captains"), (55, "Navigators"))
_CONVINCING = 4  # clear tiles; fewer could be marks on anything blue, so the other games are tried too


@dataclass(frozen=True)
class BeaconBoard(Board):
    explored: tuple[Position, ...]
    turned: tuple[Position, ...]
    score: int | None
    rank: str | None

    def __str__(self) -> str:
        return "\n".join(" ".join(token.ljust(2) for token in row).rstrip() for row in self.cells)

    def as_label(self) -> dict[str, Any]:
        return super().as_label() | {"score": self.score}


@dataclass(frozen=True)
class ScoreParams:
    doubt: float = slider(
        0.93, 0.5, 1.0, tuned=False, help="A cell whose probability is under this is flagged for a look."
    )


def rank_of(points: int) -> str:
    return next((rank for most, rank in _RANKS if points <= most), "Cartographers")


def score(
    tiles: Tiles, tiling: Tiling, _source: Source, corrections: Sequence[Correction], params: ScoreParams
) -> Reading:
    """Score each tile that has a neighbour on all four sides, if every arrow points the same way."""
    outlines = mesh_cells(tiling.mesh)
    placed, set_aside = place_corrections(corrections, outlines, TOKENS)
    tokens, confidence = np.array(TOKENS)[tiles.chances.argmax(axis=2)], tiles.chances.max(axis=2)
    for position, correction in placed.items():
        if correction.token:
            tokens[position], confidence[position] = correction.token, 1
    laid = np.pad(tokens != NO_TILE, 1)
    explored = positions_where(laid[1:-1, 1:-1] & laid[:-2, 1:-1] & laid[2:, 1:-1] & laid[1:-1, :-2] & laid[1:-1, 2:])
    turned = positions_where(np.char.str_len(tokens) > 1)
    points = {} if turned else {position: POINTS[tokens[position]] for position in explored}
    total = None if turned else sum(points.values())
    board = BeaconBoard(
        cells=tuple(map(tuple, tokens.tolist())),
        confidence=tuple(map(tuple, confidence.round(4).tolist())),
        doubtful=doubts(confidence, params.doubt),
        repaired=(),
        corners=as_quad(mesh_corners(tiling.mesh)),
        explored=explored,
        turned=turned,
        score=total,
        rank=None if total is None else rank_of(total),
    )
    cells = {
        (row, column): Cell(
            token=token,
            confidence=board.confidence[row][column],
            scores=tuple(
                sorted(zip(TOKENS, tiles.chances[row, column].tolist(), strict=True), key=lambda s: -s[1])[:4]
            ),
            patch=tiles.crops[row, column],
            origin="corrected" if (row, column) in placed else "read",
            answer=f"+{points[row, column]}" if (row, column) in points else "",
            problem="is turned" if (row, column) in turned else "",
            shaded=token != NO_TILE,
        )
        for row, line in enumerate(board.cells)
        for column, token in enumerate(line)
    }
    return Reading(
        board=board,
        cells=cells,
        outlines=outlines,
        status="check" if turned or board.doubtful or tiling.tied or tiling.lost else "ok",
        message=_message(board, tiling),
        tokens=TOKENS,
        ranking=Ranking(patience=0 if laid.sum() - len(board.doubtful) >= _CONVINCING else np.inf),
        looks=Looks(legend="o plain   B buoy   L lighthouse   > v < turned   + points"),
        forms=Forms(texts={"puzzle": str(board)}),
        set_aside=set_aside,
    )


def _message(board: BeaconBoard, tiling: Tiling) -> str:
    if board.score is None:
        message = f"No score, with {count_of(len(board.turned), 'turned tile')}: {list_positions(board.turned)}"
    else:
        message = (
            f"{count_of(board.score, 'point')} from {count_of(len(board.explored), 'explored tile')}: {board.rank}."
        )
    if tiling.tied:
        message += " No direction is the commonest. Set the turn."
    if tiling.lost:
        message += f" {count_of(tiling.lost, 'clear arrow')} found off the board; a tile may be out of line."
    return message + board.to_check()


def _views(reading: Reading, _tiles: Tiles, _tiling: Tiling, source: Source, _corrections: object) -> list[View]:
    return [overlay_view(reading, source)]


SCORE = Stage("score", ("tiles", "lattice", "source", "corrections"), score, _views, ScoreParams)
