"""What can be followed: a video file by its path, a camera by its number, or a part of the screen."""

from pathlib import Path

from pipeline.live.cameras import Camera
from pipeline.live.hints import FOR_A_CAMERA, FOR_A_FILE, FOR_THE_SCREEN, Wording
from pipeline.live.screen import Screen, ScreenPart
from pipeline.live.sources import FrameSource
from pipeline.live.video import Video

Target = Path | int | ScreenPart


def open_source(target: Target) -> FrameSource:
    if isinstance(target, Path):
        return Video(target)
    return Camera(target) if isinstance(target, int) else Screen(target)


def name_of(target: Target) -> str:
    if isinstance(target, Path):
        return target.name
    return f"Camera {target}" if isinstance(target, int) else "Screen"


def wording_for(target: Target) -> Wording:
    if isinstance(target, Path):
        return FOR_A_FILE
    return FOR_A_CAMERA if isinstance(target, int) else FOR_THE_SCREEN
