"""Find a Fix: trying the likely settings on one picture that reads badly, and keeping those that help."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pipeline.core.findings import Findings
from pipeline.core.geometry import centre, contains
from pipeline.core.parameters import Settings, Slider, name_setting, name_values
from pipeline.core.runner import Trace
from pipeline.core.search import search
from pipeline.core.settings import own_settings
from pipeline.core.trust import assess

_MOST_TRIED = 24
_MOST_OFFERED = 3
_RUNS_EACH = 3  # A fix may need a turn, or the learned finder, to show what it can do.
_FEWER_DOUBTS = 0.5  # A fix that only leaves fewer cells in doubt must leave at most this share of them.
_SLIDER_STEP = 0.2  # of its range


@dataclass(frozen=True, eq=False)
class Fix:
    """Settings with which the picture reads better."""

    title: str
    settings: Settings  # in place of all the person's own
    trace: Trace


def find_fixes(trace: Trace, settings: Settings, progress: Callable[[float], object] = bool) -> list[Fix]:
    """The best first. `trace` is how it reads with a person's `settings`. To cancel, `progress` raises."""
    fixes = []
    for number, (title, tried) in enumerate(_each_once(_likely_settings(trace, settings), settings), start=1):
        own = own_settings(trace.game, tried)
        findings = search(trace.game, trace.image, own, trace, trace.corrections, most_runs=_RUNS_EACH)
        better = _in_place_of(trace, findings)
        if better and _helps(better, trace):
            # With the retries that it needed, so that the click gives just what the preview shows.
            needed = better.settings if len(findings.traces) == 1 else {}  # One board's would hide the others.
            fixes.append(Fix(title, {**tried, **needed}, better))
        progress(number / _MOST_TRIED)
        if sum(is_mended(fix.trace) for fix in fixes) == _MOST_OFFERED:
            break
    fixes = [fix for fix in fixes if _has_answer(fix.trace)] or fixes
    return sorted(fixes, key=lambda fix: _rank(fix.trace), reverse=True)[:_MOST_OFFERED]


def _each_once(titled: Iterable[tuple[str, Settings]], present: Settings) -> list[tuple[str, Settings]]:
    """The first few that differ from each other, and from the present ones."""
    distinct: list[tuple[str, Settings]] = []
    for title, settings in titled:
        if settings != present and all(settings != earlier for _, earlier in distinct):
            distinct.append((title, settings))
    return distinct[:_MOST_TRIED]


def _in_place_of(trace: Trace, findings: Findings) -> Trace | None:
    """Another board of the page is no fix for this one."""
    if trace.reading is None:
        return findings.main
    middle = centre(trace.reading.board.corners)
    return next((one for one in findings.traces if one.reading and contains(one.reading.board.corners, middle)), None)


def _likely_settings(trace: Trace, settings: Settings) -> Iterator[tuple[str, Settings]]:
    """Undoing a person's settings, turning a doubtful board, and the game's fixes: first those for its defects."""
    own = own_settings(trace.game, settings)
    for key in own:
        yield f"Reset {name_setting(key)}", {other: value for other, value in settings.items() if other != key}
    if len(own) > 1:
        yield "Reset all settings", {}
    if (turn := trace.game.turn) and (trace.reading or trace.refused) and not _is_convincing(trace):
        for degrees in sorted({0, 90, 180, 270} - {trace.value(turn)}):
            yield f"Turn it by {degrees}°", {**settings, turn: degrees}
    defects = {defect.kind for defect in trace.defects}
    for retry in sorted(trace.game.fixes, key=lambda retry: defects.isdisjoint(retry.when)):
        if not isinstance(retry.settings, str):
            yield retry.title, {**settings, **retry.settings}
    for moved in _moved_sliders(trace):
        yield name_values(moved), {**settings, **moved}


def _moved_sliders(trace: Trace) -> Iterator[Settings]:
    """Each one down and up, from the last stage that ran to the first."""
    for step in reversed(trace.steps):
        for key, parameter in step.stage.parameters.items():
            value = trace.value(key)
            if isinstance(parameter, Slider) and parameter.tuned and isinstance(value, int | float):
                distance = _SLIDER_STEP * (parameter.high - parameter.low)
                for moved in sorted(
                    {parameter.nearest(value - distance), parameter.nearest(value + distance)} - {value}
                ):
                    yield {key: moved}


def is_mended(trace: Trace) -> bool:
    return trace.reading is not None and assess(trace.reading).settled


def _is_convincing(trace: Trace) -> bool:
    return trace.reading is not None and assess(trace.reading).convincing


def _has_answer(trace: Trace) -> bool:
    return trace.reading is not None and assess(trace.reading).allows_answer


def _cells_in_doubt(trace: Trace) -> int:
    assert trace.reading
    return len(trace.reading.board.doubtful) + len(trace.reading.board.unseen)


def _rank(trace: Trace) -> tuple[int, ...]:
    if trace.reading is None:
        return ()
    trust = assess(trace.reading)
    return trust.convincing, trust.allows_answer, trust.settled, -_cells_in_doubt(trace)


def _helps(new: Trace, old: Trace) -> bool:
    """A board that is itself in doubt is no fix."""
    if not _is_convincing(new):
        return False
    if _rank(new)[:-1] != _rank(old)[:-1]:
        return _rank(new) > _rank(old)
    return _cells_in_doubt(new) < _FEWER_DOUBTS * _cells_in_doubt(old)
