"""The arguments and attributes that `Reading` was released with keep their meaning."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from pipeline import Board, Reading

RESULT = {
    "board": Board((("X",),), ((1.0,),), (), (), ((0, 0), (1, 0), (1, 1), (0, 1))),
    "cells": {},
    "outlines": np.zeros((1, 1, 4, 2)),
    "status": "ok",
    "message": "Read.",
    "tokens": (".", "X"),
}
OPTIONAL = {
    "merit": 1,
    "patience": 2,
    "prominence": 3,
    "legend": "X: lit",
    "box": (1, 1),
    "texts": {"puzzle": "X"},
    "exports": ("an export",),
    "rivals": {(0, 0): (".", "X")},
    "set_aside": ("a correction",),
    "concealed": True,
}


def optional_values(reading):
    return {name: getattr(reading, name) for name in OPTIONAL}


def test_they_can_be_passed_by_position_or_by_name():
    assert optional_values(Reading(*RESULT.values(), *OPTIONAL.values())) == OPTIONAL
    assert optional_values(Reading(**RESULT, **OPTIONAL)) == OPTIONAL


def test_their_defaults():
    assert list(optional_values(Reading(**RESULT)).values()) == [0, 0, 0, "", None, {}, (), {}, (), False]


@pytest.mark.parametrize("change", [{"patience": 0}, {"box": None}, {"legend": ""}])
def test_replacing_one_keeps_the_others(change):
    assert optional_values(replace(Reading(**RESULT, **OPTIONAL), **change)) == OPTIONAL | change


def test_a_subclass_with_a_field_of_its_own_takes_them_too():
    @dataclass(frozen=True, eq=False)
    class Counted(Reading):
        count: int = 0

    assert optional_values(Counted(**RESULT, **OPTIONAL, count=2)) == OPTIONAL


def test_an_unknown_attribute_is_an_error():
    with pytest.raises(AttributeError, match="legnd"):
        Reading(**RESULT).legnd  # noqa: B018
