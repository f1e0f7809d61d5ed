"""The labelled cells of one picture, also of one that its game refuses or turns wrongly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Position, Rgb
from pipeline.core.board import Label, Rows, label_rows
from pipeline.core.game import Game
from pipeline.core.parameters import Settings
from pipeline.core.runner import Trace, run
from pipeline.core.search import search
from pipeline.core.sentences import name_position
from pipeline.core.settings import own_settings
from pipeline.core.teaching import Crops, Example, Teaching
from pipeline.files.errors import InputError, unexpected
from pipeline.files.pictures import load_picture
from pipeline.reader import result_of
from pipeline.registry import examine, games_named
from pipeline.teaching.fitting import fitted_to, is_read_as_labelled
from pipeline.tuning.evaluation import Judgement, judge
from pipeline.tuning.trials import Trial


class LabelledCell(NamedTuple):
    """An example, and where in its picture it is from."""

    example: Example
    board: int  # from 0
    position: Position


@dataclass(frozen=True, eq=False)
class Gathered:
    """What one picture gave."""

    trial: Trial
    cells: tuple[LabelledCell, ...] = ()
    judgement: Judgement | None = None  # of its reading with the trial's settings, if it could be opened
    problems: tuple[str, ...] = ()  # a sentence for each board that gave nothing


class _Candidate(NamedTuple):
    """A game that has all of a label's tokens, and the label in its spelling."""

    game: Game
    teaching: Teaching
    tokens: Rows


def gather(trial: Trial) -> Gathered:
    """The trial must have a case. Only a setting that can't be used raises an error."""
    try:
        return _gather(trial)
    except InputError:
        raise
    except Exception as error:  # noqa: BLE001 (the other pictures go on)
        return Gathered(trial, problems=(f"{trial.path.name}: {unexpected(error)}",))


def _gather(trial: Trial) -> Gathered:
    assert trial.case is not None
    name = trial.case["file"]
    try:
        picture = load_picture(trial.path)
    except InputError as error:
        return Gathered(trial, problems=(f"{name}: {error}",))
    games = games_named(trial.game)
    findings = examine(picture.pixels, games, trial.settings)
    if findings.main.has_bad_setting:
        raise InputError(findings.main.failure)

    cells: list[LabelledCell] = []
    problems = []
    for board, label in enumerate(trial.case["boards"]):
        try:
            candidate, crops = _find_crops(label, _candidates(label, games), findings.traces, trial.settings)
        except InputError as error:
            problems.append(f"{name}: {error}")
        else:
            cells += _labelled_cells(label, candidate, crops, name, board)
    return Gathered(trial, tuple(cells), judge(trial.case, result_of(findings, picture)), tuple(problems))


def _candidates(label: Label, games: Sequence[Game]) -> list[_Candidate]:
    rows = label_rows(label["cells"])
    if len({len(row) for row in rows}) != 1 or not rows[0]:
        raise InputError("Its label's rows are empty, or differ in length.")
    words = {word for row in rows for word in row}
    candidates = []
    unknown_words = []
    for game in games:
        if game.teaching is None:
            continue
        spelt = {word: token for word in words if (token := game.teaching.token_for(word))}
        if spelt.keys() == words:
            tokens = tuple(tuple(spelt[word] for word in row) for row in rows)
            candidates.append(_Candidate(game, game.teaching, tokens))
        else:
            unknown_words.append(sorted(words - spelt.keys()))
    if not candidates and not unknown_words:
        raise InputError(f"{games[0].name.capitalize()} can't be taught.")
    if not candidates:
        fewest = min(unknown_words, key=len)
        raise InputError(f"Its label has tokens of no game that can be taught: {' '.join(fewest)}")
    return candidates


def _find_crops(
    label: Label, candidates: Sequence[_Candidate], traces: Sequence[Trace], settings: Settings
) -> tuple[_Candidate, Crops]:
    """From one of the picture's readings if it is the labelled board, and otherwise by cutting as the label says."""
    for candidate in candidates:
        for trace in traces:
            if trace.game is not candidate.game or trace.reading is None:
                continue
            crops = _crops_of(trace, candidate.teaching)
            if crops and is_read_as_labelled(trace.reading.board.cells, candidate.tokens, trace.reading.tokens[0]):
                return candidate, crops
    for candidate in candidates:
        for trace in _cut_as_labelled(label, candidate, traces[0].image, settings):
            crops = _crops_of(trace, candidate.teaching)
            fitted = crops and fitted_to(candidate.tokens, crops, may_turn=bool(candidate.game.turn))
            if fitted:
                return candidate, fitted
    raise InputError("No board that fits its label was found.")


def _cut_as_labelled(label: Label, candidate: _Candidate, image: Rgb, settings: Settings) -> Iterator[Trace]:
    """Runs that may have cut the labelled board, the cheapest first."""
    game = candidate.game
    for from_label in candidate.teaching.settings_for(label):
        pinned = own_settings(game, {**settings, **from_label})
        first = run(game, image, pinned)
        yield first
        yield from search(game, image, pinned, first).traces


def _crops_of(trace: Trace, teaching: Teaching) -> Crops | None:
    """None if the run ended before the board was cut."""
    if not all(trace.step(stage) for stage in teaching.inputs):
        return None
    return teaching.crops(*(trace.output(stage) for stage in teaching.inputs))


def _labelled_cells(label: Label, candidate: _Candidate, crops: Crops, name: str, board: int) -> Iterator[LabelledCell]:
    """Without those that are hidden in part, or that the label ignores."""
    entries = candidate.teaching.entries_in(label)
    for row, column in np.argwhere(crops.clear).tolist():
        if [row, column] in label.get("ignore", []):
            continue
        example = Example(
            game=candidate.game.built_on or candidate.game.name,
            token=candidate.tokens[row][column],
            crop=np.ascontiguousarray(crops.patches[row, column]),
            source=f"{name}, {name_position((row, column))}",
            entry=None if entries is None else bool(entries[row, column]),
        )
        yield LabelledCell(example, board, (row, column))
