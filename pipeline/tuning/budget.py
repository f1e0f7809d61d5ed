"""Running auto-tune's trials within a budget. It counts readings, so a slow machine gets the same result."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

from pipeline.core.parameters import Settings
from pipeline.tuning.processes import Mapper
from pipeline.tuning.trials import Trial, Tried, try_out

Ending = Literal["finished", "budget", "time", "stopped"]


class EndedError(Exception):
    """No more trials may be run. `Budget.ending` says why."""


class Budget:
    """Runs trials until it has made `most_readings`, or until `seconds` are gone if those are given.

    After each reading, `carry_on` is told the share that is spent, and can stop the work by returning False.
    """

    def __init__(
        self,
        trials: Sequence[Trial],
        most_readings: int,
        seconds: float | None,
        each: Mapper[Any],
        carry_on: Callable[[float], bool],
    ) -> None:
        self.readings = 0
        self.ending: Ending = "finished"
        self.allowed = 1.0  # the share that may be spent so far
        self._trials = trials
        self._most_readings = most_readings
        self._seconds = seconds
        self._began = time.monotonic()
        self._each = each
        self._carry_on = carry_on
        self._known: dict[tuple[int, frozenset[Any]], Tried] = {}  # by picture and settings

    def baseline(self, settings: Settings) -> list[Tried]:
        """How the settings do on every picture. That is always found out, however little may be spent."""
        results = list(self._each(try_out, [replace(trial, settings=settings) for trial in self._trials]))
        self._known |= {(picture, frozenset(settings.items())): tried for picture, tried in enumerate(results)}
        self.readings += len(results)
        return results

    def run(self, candidates: Sequence[Settings], pictures: Sequence[int]) -> list[list[Tried]]:
        """For each candidate, how it does on each picture. What was tried before costs nothing."""
        distinct = list(dict.fromkeys(frozenset(candidate.items()) for candidate in candidates))
        # A picture's trials come together, so that they share its decoding and its leading stages.
        wanted = [(picture, items) for picture in pictures for items in distinct if (picture, items) not in self._known]
        if wanted:
            self._check()
        jobs = [replace(self._trials[picture], settings=dict(items)) for picture, items in wanted]
        for done, tried in enumerate(self._each(try_out, jobs), start=1):
            self._known[wanted[done - 1]] = tried
            self.readings += 1
            if done < len(wanted):
                self._check()
        return [[self._known[picture, frozenset(each.items())] for picture in pictures] for each in candidates]

    def _check(self) -> None:
        of_readings = self.readings / self._most_readings
        of_time = (time.monotonic() - self._began) / self._seconds if self._seconds else 0
        if self.ending == "stopped" or not self._carry_on(min(max(of_readings, of_time), 1)):
            self.ending = "stopped"
        elif of_readings >= self.allowed:
            self.ending = "budget"
        elif of_time >= self.allowed:
            self.ending = "time"
        else:
            return
        raise EndedError
