"""Which controls a message names, so that a window can lead there.

A message gives its advice as an order, such as "Lower the threshold's offset, or drag the corners onto it."
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.core.runner import Trace
from pipeline.core.stage import Stage

# From one of these verbs to the end of its sentence.
_ORDER = re.compile(r"\b(?:check|choose|drag|lower|pick|raise|reset|set)\b(.*?)(?:\.\s|\.?$)")
_POSSESSIVE = r"(?: stage)?'s?"


class Place(NamedTuple):
    """A stage, and perhaps one of its settings."""

    stage: str
    setting: str = ""  # its whole key


def places_named(message: str, trace: Trace) -> list[Place]:
    """The settings that a message about this run advises to change, and the stages that it advises to look at."""
    places = [place for order in _ORDER.findall(message.lower()) for place in _places_in(order, trace)]
    return list(dict.fromkeys(places))


def _places_in(order: str, trace: Trace) -> list[Place]:
    stages = trace.game.stages
    owners = [stage for stage in stages if re.search(rf"\b{re.escape(stage.name)}{_POSSESSIVE}", order)]
    # Several stages may have a setting of one name. It is that of the stage named, or else of the latest that ran.
    ran = [step.stage for step in reversed(trace.steps)]
    by_offset: dict[int, Place] = {}
    for stage in (*owners, *ran, *stages):
        for offset, key in _settings_in(order, stage):
            by_offset.setdefault(offset, Place(stage.name, key))
    settings = [by_offset[offset] for offset in sorted(by_offset)]
    with_a_setting = {place.stage for place in settings}
    return [Place(stage.name) for stage in owners if stage.name not in with_a_setting] + settings


def _settings_in(order: str, stage: Stage) -> Iterator[tuple[int, str]]:
    """Where each of a stage's settings is named. In "the threshold's offset", the first word names none."""
    for key in stage.parameters:
        words = key.partition(".")[2].replace("_", " ")
        if found := re.search(rf"\b{re.escape(words)}\b(?!{_POSSESSIVE})", order):
            yield found.start(), key
