"""How two runs differ."""

from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

import numpy as np

from pipeline.core.arrays import Points, Position
from pipeline.core.geometry import cell_at, centre
from pipeline.core.parameters import Corners, Value
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace

_SAME_PLACE = 2  # pixels between the corners of two outlines of one cell


class SettingChange(NamedTuple):
    """A setting's values in two runs. One is None if it is automatic, and its stage chose none."""

    key: str
    before: Value | None
    after: Value | None


def changed_settings(before: Trace, after: Trace) -> list[SettingChange]:
    """Those that had other values in two runs of one game, whoever chose them."""
    changes = []
    for key, parameter in after.game.parameters.items():
        if key not in before.game.parameters:  # A user's game has gained it since.
            continue
        change = SettingChange(key, before.value(key), after.value(key))
        is_set = key in before.settings or key in after.settings
        # Corners that were found move a little with any change, and a stage that was not reached chose nothing.
        is_a_choice = not isinstance(parameter, Corners) and change.before is not None and change.after is not None
        if change.before != change.after and (is_set or is_a_choice):
            changes.append(change)
    return changes


def first_difference(one: Trace, other: Trace) -> str | None:
    """The first stage whose output differs."""
    if one.game.name != other.game.name:  # A user's game is a new object each time that it is loaded.
        return one.steps[0].stage.name
    for step, other_step in zip(one.steps, other.steps, strict=False):
        same_failure = step.outcome.failure == other_step.outcome.failure
        if not (same_failure and _same(step.outcome.output, other_step.outcome.output)):
            return step.stage.name
    return None


def changed_cells(before: Reading, after: Reading) -> dict[Position, str]:
    """For each cell of `after` that was read otherwise, what lay at that place before."""
    changed = {}
    for position, cell in after.cells.items():
        earlier = _position_in(before, after.outlines[position], position)
        token = before.cells[earlier].token if earlier else ""
        if token != cell.token:
            changed[position] = token
    return changed


def _position_in(reading: Reading, outline: Points, likely: Position) -> Position | None:
    """The cell that lies under an outline. Usually the board has not moved, which is quick to see."""
    if likely in reading.cells and np.allclose(reading.outlines[likely], outline, atol=_SAME_PLACE):
        return likely
    return cell_at(reading.outlines, centre(outline))


def _same(one: Any, other: Any) -> bool:
    """Whether two outputs hold equal values, at any depth."""
    if one is other:
        return True
    if isinstance(one, Reading) and isinstance(other, Reading):
        return one.board == other.board or _same(one.board, other.board)
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return np.array_equal(one, other, equal_nan=one.dtype.kind == "f")
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return False
    if is_dataclass(one) and is_dataclass(other):  # Their classes may be of two loadings of one file.
        return _same(_by_field(one), _by_field(other))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(value, other[key]) for key, value in one.items())
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(_same, one, other))
    return bool(one == other)


def _by_field(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}
