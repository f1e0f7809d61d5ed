"""At which values of one setting a picture reads, and at which only a fallback saves it."""

from collections.abc import Mapping
from typing import Literal

from pipeline.core.parameters import Value
from pipeline.tuning.trials import Tried

Working = Literal["reads", "fallback", "fails"]


def working_range(key: str, trials: Mapping[Value, Tried]) -> dict[Value, Working]:
    """A fallback that every working value needs says nothing of this setting, unless it leaves the setting idle."""
    fallbacks = {value: set(tried.fallbacks.items()) for value, tried in trials.items() if tried.right}
    needed_anyway = set.intersection(*fallbacks.values()) if fallbacks else set()

    def working(value: Value) -> Working:
        if value not in fallbacks:
            return "fails"
        was_stepped_around = bool(fallbacks[value]) and key in trials[value].idle
        return "fallback" if was_stepped_around or fallbacks[value] != needed_anyway else "reads"

    return {value: working(value) for value in trials}
