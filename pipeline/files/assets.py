"""Files that ship with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def asset(relative: str) -> Path:
    """A wheel holds models/ and resources/ inside the package; a checkout has them beside it."""
    inside = _PACKAGE / relative
    return inside if inside.exists() else _PACKAGE.parent / relative


SAMPLES = asset("resources/samples")
SAMPLE = SAMPLES / "newspaper.jpg"
