"""The score stage: the explored tiles, their points and the rank."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Floats, Position
from pipeline.core.board import doubts
from pipeline.core.corrections import Correction, place_corrections
from pipeline.core.geometry import as_quad, mesh_cells, mesh_corners
from pipeline.core.parameters import slider
from pipeline.core.reading import Cell, Forms, Looks, Ranking, Reading
from pipeline.core.sentences import count_of, list_positions
from pipeline.core.stage import Stage
from pipeline.core.views import View
from pipeline.games.beacon.board import BeaconBoard
from pipeline.games.beacon.rules import NO_TILE, TOKENS, Scoring, score_tiles
from pipeline.games.beacon.stages.lattice import Tiling
from pipeline.games.beacon.stages.tiles import Tiles
from pipeline.render.overlay import overlay_view
from pipeline.vision.source import Source

_CONVINCING = 4  # clear tiles; fewer could be marks on anything blue, so the other games are tried too
_SCORES_SHOWN = 4


@dataclass(frozen=True)
class ScoreParams:
    """When a tile is doubtful."""

    doubt: float = slider(
        0.93, 0.5, 1.0, tuned=False, help="A cell whose probability is under this is flagged for a look."
    )


def score(
    tiles: Tiles, tiling: Tiling, _source: Source, corrections: Sequence[Correction], params: ScoreParams
) -> Reading:
    """Score each tile that has a neighbour on all four sides, if every arrow points the same way."""
    outlines = mesh_cells(tiling.places.mesh)
    placed, set_aside = place_corrections(corrections, outlines, TOKENS)
    tokens = np.array(TOKENS)[tiles.chances.argmax(axis=2)]
    confidence = tiles.chances.max(axis=2)
    for position, correction in placed.items():
        if correction.token:
            tokens[position] = correction.token
            confidence[position] = 1

    scoring = score_tiles(tokens)
    board = BeaconBoard(
        cells=tuple(map(tuple, tokens.tolist())),
        confidence=tuple(map(tuple, confidence.round(4).tolist())),
        doubtful=doubts(confidence, params.doubt),
        repaired=(),
        corners=as_quad(mesh_corners(tiling.places.mesh)),
        explored=scoring.explored,
        turned=scoring.turned,
        score=scoring.total,
        rank=scoring.rank,
    )
    needs_a_look = board.turned or board.doubtful or tiling.tied or tiling.arrows_off_board
    clear_tiles = (tokens != NO_TILE).sum() - len(board.doubtful)
    return Reading(
        board=board,
        cells=_describe_cells(board, scoring, tiles, corrected=placed),
        outlines=outlines,
        status="check" if needs_a_look else "ok",
        message=_message(board, tiling),
        tokens=TOKENS,
        ranking=Ranking(patience=0 if clear_tiles >= _CONVINCING else np.inf),
        looks=Looks(legend="o plain   B buoy   L lighthouse   > v < turned   + points"),
        forms=Forms(texts={"puzzle": str(board)}),
        set_aside=set_aside,
    )


def _describe_cells(
    board: BeaconBoard, scoring: Scoring, tiles: Tiles, corrected: Container[Position]
) -> dict[Position, Cell]:
    cells = {}
    for row, tokens in enumerate(board.cells):
        for column, token in enumerate(tokens):
            position = (row, column)
            cells[position] = Cell(
                token=token,
                confidence=board.confidence[row][column],
                scores=_best_tokens(tiles.chances[position]),
                patch=tiles.crops[position],
                origin="corrected" if position in corrected else "read",
                answer=f"+{scoring.points[position]}" if position in scoring.points else "",
                problem="is turned" if position in scoring.turned else "",
                shaded=token != NO_TILE,
            )
    return cells


def _best_tokens(chances: Floats) -> tuple[tuple[str, float], ...]:
    best = np.argsort(-chances, kind="stable")[:_SCORES_SHOWN]
    return tuple((TOKENS[index], float(chances[index])) for index in best)


def _message(board: BeaconBoard, tiling: Tiling) -> str:
    if board.score is None:
        message = f"No score, with {count_of(len(board.turned), 'turned tile')}: {list_positions(board.turned)}"
    else:
        points = count_of(board.score, "point")
        explored = count_of(len(board.explored), "explored tile")
        message = f"{points} from {explored}: {board.rank}."
    if tiling.tied:
        message += " No direction is the commonest. Set the turn."
    if tiling.arrows_off_board:
        arrows = count_of(tiling.arrows_off_board, "clear arrow")
        message += f" {arrows} found off the board; a tile may be out of line."
    return message + board.to_check()


def _views(reading: Reading, _tiles: Tiles, _tiling: Tiling, source: Source, _corrections: object) -> list[View]:
    return [overlay_view(reading, source)]


SCORE = Stage("score", ("tiles", "lattice", "source", "corrections"), score, _views, ScoreParams)
