"""How far a reading is trusted. `assess` is the one function that decides, from the reading's concerns.

The search, the command line, the window, auto-tune and the tracker all ask it, and have no test of their own.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pipeline.core.arrays import Points, Position
from pipeline.core.board import Board
from pipeline.core.concerns import Kind
from pipeline.core.geometry import area
from pipeline.core.reading import Cell, Reading, Status

_FEW_DOUBTS = 2
_FEW_DOUBTS_SHARE = 0.05  # of the cells. More than both suggests that the board was cut wrongly, or is another game's.
_MOSTLY_SEEN = 2 / 3  # of the cells. With less in the picture, a board is a neighbour of the one that was meant.
_WHOLE = 0.88  # A board may lose a corner or two to the picture's edge.


class _Effect(NamedTuple):
    """What follows from one kind of concern."""

    allows_answer: bool = True
    is_trouble: bool = True  # Another attempt might do without it.
    convincing: bool = True  # It leaves no doubt that this is the board in the picture.


GARBLED = "garbled"  # the trouble of a board with many doubtful cells
_EFFECTS: dict[Kind, _Effect] = {
    "doubtful": _Effect(),
    "given_or_entry": _Effect(),
    "covered": _Effect(),
    "outside": _Effect(),
    "open_side": _Effect(is_trouble=False),
    "mistake": _Effect(is_trouble=False),
    "broken_rule": _Effect(allows_answer=False, convincing=False),
    "wrong_correction": _Effect(allows_answer=False, is_trouble=False),
    "no_answer": _Effect(allows_answer=False, convincing=False),
    "several_answers": _Effect(allows_answer=False),
    "unsure_answer": _Effect(allows_answer=False),
    "layout": _Effect(allows_answer=False, convincing=False),
    "pose": _Effect(convincing=False),
    "alphabet": _Effect(is_trouble=False),
    "other_game": _Effect(allows_answer=False, convincing=False),
    "other": _Effect(is_trouble=False),
}


class Quality(NamedTuple):
    """Of two readings of one board, the greater is kept. Earlier fields count first.

    Having one answer is not among them, since a wrong reading often brings that about.
    """

    layout_confirmed: bool  # A board forced to another size can be solved by chance.
    upright: bool
    lawful: bool  # It breaks no rule, and what was seen does not rule out an answer.
    cells: int  # A part of a board can pass for a smaller one.
    has_markings: bool  # A poorer attempt may miss its cages or regions, and be the clearer for it.
    clear: bool  # No cell is doubtful.
    confidence: float


class Precedence(NamedTuple):
    """Of two boards, the greater is the main one. Earlier fields count first."""

    mostly_seen: bool
    unfinished: bool  # A puzzle comes before a printed solution.
    layout_confirmed: bool
    seen_area: float


Rank = TypeVar("Rank", Quality, Precedence)

# For each field of those two, what is said of a reading that falls behind in it.
_SHORTFALLS = {
    "layout_confirmed": "the picture does not bear out its layout",
    "upright": "it does not look upright",
    "lawful": "it breaks a rule, or settles no answer",
    "cells": "it has {own} cells against {rival}",
    "has_markings": "it lacks the other's cages or regions",
    "clear": "it has doubtful cells",
    "confidence": "its cells are less sure, at {own:.3%} on average against {rival:.3%}",
    "mostly_seen": "too much of it is outside the picture",
    "unfinished": "it is filled in, like a printed solution",
    "seen_area": "it is smaller",
}


def why_behind(one: Rank, rival: Rank) -> str:
    """Why a reading does not rank above a rival that came before it, as a clause. Empty exactly when it does."""
    for name, own, of_rival in zip(one._fields, one, rival, strict=True):
        if own > of_rival:
            return ""
        if own < of_rival:
            return _SHORTFALLS[name].format(own=own, rival=of_rival)
    return "it is no better, and came later"


@dataclass(frozen=True)
class Trust:
    """All that follows from a reading's concerns."""

    status: Status
    allows_answer: bool
    troubles: frozenset[str]  # the kinds of concern that another attempt might do without, and perhaps GARBLED
    convincing: bool  # whether this is surely the board that the picture shows, so that no other game need be tried
    quality: Quality
    precedence: Precedence
    stands_alone: bool  # whether it is reported also beside the main board

    @property
    def settled(self) -> bool:
        """Whether no other attempt could do better."""
        return not self.troubles

    @property
    def steady_quality(self) -> tuple[int, ...]:
        """Without what wavers from one frame of a video to the next."""
        quality = self.quality
        return quality.layout_confirmed, quality.upright, quality.lawful, quality.cells, self.allows_answer


def assess(reading: Reading) -> Trust:
    board = reading.board
    kinds = {concern.kind for concern in board.concerns}
    cells = len(reading.cells)
    in_view = 1 - len(_cells_of(board, "outside")) / max(cells, 1)
    layout_confirmed = "layout" not in kinds
    is_garbled = len(set(_cells_of(board, "doubtful"))) > max(_FEW_DOUBTS, _FEW_DOUBTS_SHARE * cells)
    troubles = {kind for kind in kinds if _EFFECTS[kind].is_trouble}
    return Trust(
        status="not_found" if "other_game" in kinds else "check" if kinds else "ok",
        allows_answer=all(_EFFECTS[kind].allows_answer for kind in kinds),
        troubles=frozenset({*troubles, GARBLED} if is_garbled else troubles),
        convincing=not is_garbled and all(_EFFECTS[kind].convincing for kind in kinds),
        quality=Quality(
            layout_confirmed=layout_confirmed,
            upright="pose" not in kinds,
            lawful=kinds.isdisjoint({"broken_rule", "no_answer"}),
            cells=cells,
            has_markings=bool(reading.markings.dividers),
            clear=kinds.isdisjoint({"doubtful", "given_or_entry"}),
            confidence=_mean_confidence(reading),
        ),
        precedence=Precedence(
            mostly_seen=in_view >= _MOSTLY_SEEN,
            unfinished=not board.is_finished(),
            layout_confirmed=layout_confirmed,
            seen_area=in_view * area(board.corners),
        ),
        stands_alone=layout_confirmed and in_view >= _WHOLE,
    )


def conclude(
    board: Board,
    cells: Mapping[Position, Cell],
    outlines: Points,
    tokens: tuple[str, ...],
    answer: str,
    vouched_for: bool = False,
    **parts: Any,
) -> Reading:
    """A reading whose status and message follow from the board's concerns, and which holds no answer that they forbid.

    `answer` is a sentence that announces the game's answer, if it has one. `parts` are a Reading's optional fields.
    A person who has placed a board or corrected it has `vouched_for` its game, and for a layout with an answer.
    """
    overruled = {"other_game", "layout"} if board.has_answer() else {"other_game"}
    concerns = [concern for concern in board.concerns if not (vouched_for and concern.kind in overruled)]
    refusals = [concern for concern in concerns if concern.kind == "other_game"]
    board = replace(board, concerns=tuple(refusals[:1] or concerns))
    reading = Reading(board, cells, outlines, "check" if board.concerns else "ok", answer, tokens, **parts)
    trust = assess(reading)
    if not trust.allows_answer:
        reading = replace(reading.without_answers(), board=board.without_answer(), message="", style=reading.style)
    sentences = [reading.message, *(concern.message for concern in board.concerns)]
    return replace(reading, status=trust.status, message=" ".join(filter(None, sentences)))


def _cells_of(board: Board, kind: Kind) -> list[Position]:
    return [position for concern in board.concerns if concern.kind == kind for position in concern.cells]


def _mean_confidence(reading: Reading) -> float:
    """Of the cells that were seen, and of the clues."""
    unseen = set(reading.board.unseen)
    seen = [cell.confidence for position, cell in reading.cells.items() if position not in unseen]
    seen += [clue.confidence for clue in reading.markings.clues]
    return float(np.mean(seen)) if seen else 0.0
