"""The labelled cells of one picture, also of one that its game refuses or turns wrongly."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image

from pipeline.core.arrays import Floats, Image, Position, Rgb
from pipeline.core.board import Label, Rows, label_rows
from pipeline.core.game import Game
from pipeline.core.parameters import Corners, Settings
from pipeline.core.runner import Trace, run
from pipeline.core.search import search
from pipeline.core.sentences import name_position
from pipeline.core.settings import allows, own_settings
from pipeline.core.teaching import Crops, Example, Teaching
from pipeline.files.errors import InputError, unexpected
from pipeline.files.examples import MOST_BLOCKS, MOST_LINES
from pipeline.files.pictures import Picture, load_picture
from pipeline.grid.marks import BLANK
from pipeline.reader import result_of
from pipeline.registry import examine, games_named
from pipeline.teaching.template import Lesson
from pipeline.tuning.evaluation import Judgement, judge
from pipeline.tuning.trials import Trial
from pipeline.vision.likeness import describe, distances

_READ_AS_LABELLED = 0.75  # of the cells that are not empty. A board in another pose comes nowhere near.
_LEAST_FIT = 0.6  # In a wrong pose, or with another picture's label, the fit is about 0.2.
_MOST_COMPARED = 1000  # cells; more would only take longer


# Laying a label on a board's crops, without needing to read them.
#
# A board in an unknown script may be cut in the wrong place or lie any way up, and no classifier can say. But where the
# label fits, cells with the same token look alike.


@dataclass(frozen=True)
class _Pose:
    """A way to stand a board."""

    mirrored: bool
    quarter_turns: int

    def apply(self, array: Image, axes: tuple[int, int] = (0, 1)) -> Image:
        if self.mirrored:
            array = np.flip(array, axes[1])
        return np.rot90(array, self.quarter_turns, axes)


_POSES = [_Pose(mirrored, quarter_turns) for mirrored in (False, True) for quarter_turns in range(4)]  # upright first


def is_read_as_labelled(read: Rows, labelled: Rows, empty: str) -> bool:
    """Whether a reading is near enough to a label to show that it is the same board, the same way up."""
    one = np.array(label_rows(read))
    other = np.array(label_rows(labelled))
    if one.shape != other.shape:
        return False
    filled = (one != empty.upper()) | (other != empty.upper())
    return bool((one == other)[filled].sum() >= _READ_AS_LABELLED * filled.sum())


def fitted_to(labelled: Rows, crops: Crops, may_turn: bool) -> Crops | None:
    """The crops, stood so that they fit the label best. None if they fit it in no pose."""
    tokens = np.array(labelled)
    cells = np.arange(crops.clear.size).reshape(crops.clear.shape)
    poses = [pose for pose in (_POSES if may_turn else _POSES[:1]) if pose.apply(cells).shape == tokens.shape]
    compared = np.flatnonzero(crops.clear)[:_MOST_COMPARED]
    if not poses or not len(compared):
        return None
    descriptors = describe(crops.patches.reshape(-1, *crops.patches.shape[2:])[compared])
    apart = distances(descriptors, descriptors)
    np.fill_diagonal(apart, np.inf)

    def fit(pose: _Pose) -> float:
        token_of_cell = tokens.ravel()[np.argsort(pose.apply(cells).ravel())]
        return _likeness_of_twins(token_of_cell[compared], apart)

    best = max(poses, key=fit)
    if fit(best) < _LEAST_FIT:
        return None
    return Crops(best.apply(best.apply(crops.patches), axes=(2, 3)), best.apply(crops.clear))


def _likeness_of_twins(tokens: Image, apart: Floats) -> float:
    """How often the cell that looks most like another has its token. Tokens count equally, or blanks would rule."""
    agrees = tokens[apart.argmin(axis=1)] == tokens
    kinds, counts = np.unique(tokens, return_counts=True)
    shares = [agrees[tokens == kind].mean() for kind in kinds[counts > 1]]
    return float(np.mean(shares)) if shares else 0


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
    judgement: Judgement | None = None  # of its reading with the trial's settings, if that was needed
    problems: tuple[str, ...] = ()  # a sentence for each board that gave nothing
    lesson: Lesson | None = None  # of a game on any grid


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
    games = list(games_named(trial.game))
    teaching = next(iter(games)).teaching
    if teaching and teaching.is_of_any_grid:
        try:
            return _gather_lesson(trial, picture)
        except InputError as error:
            return Gathered(trial, problems=(f"{name}: {error}",))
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


def _gather_lesson(trial: Trial, picture: Picture) -> Gathered:
    """Of a game on any grid: all of a picture's boards or none, since they are known by their order."""
    assert trial.case is not None
    [game] = games_named(trial.game)
    assert game.teaching
    if len(trial.case["boards"]) > MOST_BLOCKS:
        raise InputError(f"Its label has more than {MOST_BLOCKS} grids.")
    cells: list[LabelledCell] = []
    grids = []
    tokens = []
    for board, label in enumerate(trial.case["boards"]):
        [candidate] = _candidates(label, [game])
        trace = _placed_as_labelled(label, candidate, picture, trial.settings)
        crops = _crops_of(trace, game.teaching)
        assert crops
        if not crops.clear.any():
            raise InputError("Its label's corners lie outside the picture.")
        cells += _labelled_cells(label, candidate, crops, trial.case["file"], board)
        grids.append(trace.output("cells").grid)
        tokens.append(np.array(candidate.tokens))
    ways = [str(label.get("questions", "")) for label in trial.case["boards"]]
    return Gathered(trial, tuple(cells), lesson=Lesson.of(picture.pixels, grids, tokens, ways) if cells else None)


def _placed_as_labelled(label: Label, candidate: _Candidate, picture: Picture, settings: Settings) -> Trace:
    if max(np.shape(candidate.tokens)) > MOST_LINES:
        raise InputError(f"Its label has more than {MOST_LINES} rows or columns.")
    if "corners" in label:
        if not allows(Corners(""), label["corners"]):
            raise InputError(f"Its label's corners must be {Corners.allowed}.")
        corners = np.divide(Corners("").parse(label["corners"]), picture.scale)
        if cv2.contourArea(corners.astype(np.float32), oriented=True) < 0:
            raise InputError("Its label's corners must go clockwise, from the grid's top left.")
        label = {**label, "corners": corners}
    game = candidate.game
    for from_label in candidate.teaching.settings_for(label):
        trace = run(game, picture.pixels, own_settings(game, {**settings, **from_label}), until="cells")
        if not trace.failure and not trace.output("cells").grid.doubt:
            return trace
    raise InputError("No grid of its label's size was found. Give the label its corners.")


def _candidates(label: Label, games: Sequence[Game]) -> list[_Candidate]:
    rows = label_rows(label["cells"], keep_case=True)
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
        raise InputError(f"Its label has tokens of no game that can be taught: {' '.join(fewest)}. Try the game grid.")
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


def write_data_set(gathered: Sequence[Gathered], out: Path) -> Counter[str]:
    """Returns how many crops each folder got. Several games get a folder each, since their crops differ."""
    games = {cell.example.game for picture in gathered for cell in picture.cells}
    counts: Counter[str] = Counter()
    for number, picture in enumerate(gathered, start=1):
        for example, board, (row, column) in picture.cells:
            folder = Path(example.game if len(games) > 1 else "", _folder_of(example))
            # The number keeps apart pictures that have the same stem.
            name = f"{number}-{picture.trial.path.stem}-b{board + 1}-r{row + 1}-c{column + 1}.png"
            (out / folder).mkdir(parents=True, exist_ok=True)
            PIL.Image.fromarray(example.crop).save(out / folder / name)
            counts[folder.as_posix()] += 1
    return counts


def _folder_of(example: Example) -> str:
    """Any text can be a token, but not a folder's name, in which letter case may not count either."""
    [game] = games_named(example.game)
    teaching = game.teaching
    assert teaching is not None
    if not teaching.is_of_any_grid:
        return teaching.names[example.token]
    if example.token == BLANK:
        return "empty"
    return re.sub("[^A-Z0-9]", lambda found: _spelt_out(found[0]), example.token)


def _spelt_out(character: str) -> str:
    return f"_{character}" if character in ascii_lowercase else "".join(f"%{byte:02X}" for byte in character.encode())
