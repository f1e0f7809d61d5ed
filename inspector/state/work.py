"""The file in which a picture's snapshot is saved."""

import math
from dataclasses import asdict
from typing import Any

from inspector.state.snapshot import Snapshot
from inspector.state.store import Saved, data_folder
from pipeline.core.arrays import Point
from pipeline.core.corrections import Correction
from pipeline.files.versioned import Format
from pipeline.stored_settings import settings_of_work

_WORK = Format("gridlens-work", 2)


def saved_work(key: str, former_key: str = "") -> Saved[Snapshot]:
    """The work on the subject that has this key, or that had the former one."""
    folder = data_folder() / "work"
    former_path = folder / f"{former_key}.json" if former_key else None
    return Saved(folder / f"{key}.json", _WORK, asdict, _decode_snapshot, former_path)


def _decode_snapshot(content: dict[str, Any]) -> Snapshot:
    corrections = tuple(_decode_correction(stored) for stored in content["corrections"])
    settings = settings_of_work(content["game"], content["settings"])
    focus = _decode_point(content["focus"]) if content["focus"] else None
    return Snapshot(content["game"], settings, corrections, focus)


def _decode_correction(stored: dict[str, Any]) -> Correction:
    rows, columns = stored["shape"]
    token = stored["token"]
    if not isinstance(stored["given"], bool | None):
        raise ValueError(f"A correction has {stored['given']!r} where true, false or null is expected.")
    return Correction(
        place=_decode_point(stored["place"]),
        shape=(int(rows), int(columns)),
        token=str(token) if token else token,
        given=stored["given"],
        game=str(stored["game"]),
        marking=str(stored.get("marking", "")),  # Version 1 has only corrections of cells.
        value=int(stored.get("value", 0)),
    )


def _decode_point(stored: list[Any]) -> Point:
    x, y = stored
    if not (math.isfinite(x) and math.isfinite(y)):
        raise ValueError(f"{stored} is no place.")
    return float(x), float(y)
