"""Searching for settings that read a set of pictures better, one parameter at a time."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pipeline.core.parameters import Parameter, Range, Settings, Slider, Value
from pipeline.registry import GAMES
from pipeline.tuning.processes import Mapper
from pipeline.tuning.trials import Trial, Tried, try_out
from pipeline.tuning.values import series

_SCREEN_ON, _SCAN_ON = 3, 6  # pictures, for finding which parameters matter and then which of their values is best
_SCAN_VALUES = 9
_WORTHWHILE = 0.015  # A smaller gain for each picture is taken for chance.
_RESERVED = 0.15  # of the time, for dropping changes that prove needless


@dataclass(frozen=True)
class Tuned:
    settings: Settings
    changes: dict[str, tuple[Value | None, Value]]  # from, to
    pictures: int
    right_before: int
    right_after: int

    def __str__(self) -> str:
        if not self.changes:
            return f"No change did better. {self.right_before} of {self.pictures} read right."
        changes = "; ".join(f"{key} {old} → {new}" for key, (old, new) in self.changes.items())
        return f"{self.right_after} of {self.pictures} read right, from {self.right_before}. Changed: {changes}."


class _OutOfTimeError(Exception):
    pass


def autotune(
    trials: Sequence[Trial],
    start: Settings,
    seconds: float,
    each: Mapper[Any] = map,
    carry_on: Callable[[float], bool] = lambda _: True,
) -> Tuned:
    """A change is kept only after it has done better on all the pictures, so the result is never worse.

    `carry_on` is told the share of the time that is gone, and can cancel by returning False.
    """
    began = time.monotonic()
    before = results = list(each(try_out, [replace(trial, settings=start) for trial in trials]))
    parameters = {
        key: p for game in sorted({t.game for t in before if t.game}) for key, p in GAMES[game].parameters.items()
    }
    search = _Search(trials, parameters, max(began + seconds - time.monotonic(), 1e-3), each, carry_on)
    best = dict(start)
    try:
        while parameters and any(tried.score < 1.1 for tried in results):
            best, results = search.improve(best, results)
    except _OutOfTimeError:
        search.limit = 1
    try:
        for key in [key for key in best if best[key] != start.get(key)] if len(best) > len(start) + 1 else []:
            fewer = {k: v for k, v in best.items() if k != key} | ({key: start[key]} if key in start else {})
            if _rank(outcome := search.run([fewer], range(len(trials)))[0]) >= _rank(results):
                best, results = fewer, outcome
    except _OutOfTimeError:
        pass
    changes = {
        k: (old, v) for k, v in best.items() if k in parameters and v != (old := start.get(k, parameters[k].default))
    }
    return Tuned(best, changes, len(trials), sum(t.right for t in before), sum(t.right for t in results))


def _rank(results: Sequence[Tried]) -> tuple[int, int]:
    """More right, and fewer wrong without saying so."""
    return sum(t.right for t in results), -sum(t.status == "ok" and not t.right for t in results)


def _total(results: Sequence[Tried]) -> float:
    return sum(tried.score for tried in results) / len(results)


class _Search:
    def __init__(
        self,
        trials: Sequence[Trial],
        parameters: Mapping[str, Parameter],
        seconds: float,
        each: Mapper[Any],
        carry_on: Callable[[float], bool],
    ) -> None:
        self._trials, self._each, self._carry_on = trials, each, carry_on
        self._parameters = {key: p for key, p in parameters.items() if _tunable(p)}
        self._began, self._seconds, self.limit = time.monotonic(), seconds, 1 - _RESERVED
        self._random = random.Random(0)

    def run(self, candidates: Sequence[Settings], pictures: Sequence[int]) -> list[list[Tried]]:
        """For each candidate, how it did on each picture."""
        jobs, done = [replace(self._trials[p], settings=c) for p in pictures for c in candidates], []
        for tried in self._each(try_out, jobs):
            done.append(tried)
            gone = (time.monotonic() - self._began) / self._seconds
            if not self._carry_on(min(gone, 1)) or gone > self.limit:
                raise _OutOfTimeError
        return [done[index :: len(candidates)] for index in range(len(candidates))]

    def improve(self, best: Settings, results: list[Tried]) -> tuple[dict[str, Value], list[Tried]]:
        """One round: nudge every parameter on a few poor pictures, then scan those that helped."""
        order = self._random.sample(range(len(results)), len(results))
        order.sort(key=lambda picture: results[picture].right)
        few, base = order[:_SCREEN_ON], _total([results[p] for p in order[:_SCREEN_ON]])
        nudges = [{key: value} for key in self._parameters for value in self._nudges(key, best)]
        gains = [_total(outcome) - base for outcome in self.run([{**best, **nudge} for nudge in nudges], few)]
        helpful = [
            nudge for gain, nudge in sorted(zip(gains, nudges, strict=True), key=lambda g: -g[0]) if gain > _WORTHWHILE
        ]
        for key in list(dict.fromkeys(key for nudge in helpful for key in nudge))[:3]:
            nudged = next(nudge[key] for nudge in helpful if key in nudge)
            best, results = self._adopt({**best, key: self._scan(key, nudged, best, order[:_SCAN_ON])}, best, results)
        if not helpful:  # No single change helps, so try several at once.
            mixes = [
                {**best, **{k: v for n in self._random.sample(nudges, min(4, len(nudges))) for k, v in n.items()}}
                for _ in range(12)
            ]
            gain, mix = max(zip(map(_total, self.run(mixes, few)), mixes, strict=True), key=lambda pair: pair[0])
            best, results = self._adopt(mix, best, results) if gain > base + _WORTHWHILE else (best, results)
        return dict(best), results

    def _adopt(self, candidate: Settings, best: Settings, results: list[Tried]) -> tuple[Settings, list[Tried]]:
        outcome = self.run([candidate], range(len(results)))[0]
        no_worse = all(new >= old for new, old in zip(_rank(outcome), _rank(results), strict=True))
        better = _rank(outcome) > _rank(results) or _total(outcome) > _total(results) + _WORTHWHILE
        return (candidate, outcome) if no_worse and better else (best, results)

    def _nudges(self, key: str, settings: Settings) -> list[Value]:
        """A value on either side of the present one."""
        parameter = self._parameters[key]
        now = settings.get(key, parameter.default)
        if isinstance(parameter, Slider) and isinstance(now, int | float):
            down, up = (
                now - self._random.uniform(0.4, 0.9) * (now - parameter.low),
                now + self._random.uniform(0.15, 0.6) * (parameter.high - now),
            )
            return [value for value in map(parameter.nearest, (down, up)) if value != now]
        return self._random.sample(series(parameter, _SCAN_VALUES), 2)

    def _scan(self, key: str, nudged: Value, settings: Settings, pictures: Sequence[int]) -> Value:
        """The middle of the stretch of values that do best."""
        values: list[Any] = [*series(self._parameters[key], _SCAN_VALUES), nudged]
        values = sorted(set(values))
        totals = [_total(outcome) for outcome in self.run([{**settings, key: value} for value in values], pictures)]
        first = last = totals.index(max(totals))
        while first > 0 and totals[first - 1] > max(totals) - 2 * _WORTHWHILE:
            first -= 1
        while last < len(values) - 1 and totals[last + 1] > max(totals) - 2 * _WORTHWHILE:
            last += 1
        middle: Value = values[(first + last) // 2]
        return middle


def _tunable(parameter: Parameter) -> bool:
    return isinstance(parameter, Range) or (
        isinstance(parameter, Slider) and parameter.tuned and parameter.default is not None
    )
