"""Finding and opening cameras."""

import sys

import cv2

from pipeline.files.errors import InputError

_WIDTH = 1280  # Enough for a board at arm's length, and nearly every webcam has it.
_HEIGHT = 720
_CODEC = "MJPG"  # Uncompressed, many webcams manage only ten frames a second at this size.
_QUEUED_FRAMES = 2  # V4L2 would queue four, and the picture would lag.


def list_cameras() -> dict[int, str]:
    """The cameras' names, by number. Empty also where the system can't list them."""
    names: dict[int, str] = {}
    for device in cv2.videoio_registry.enumerateDevices(cv2.CAP_ANY):
        names.setdefault(device.cam_idx, device.cam_name)
    return names


def ask_for_camera_permission(number: int) -> None:
    """Bring up macOS's prompt, which it can show only for a camera that is opened on the main thread."""
    if sys.platform == "darwin":
        cv2.VideoCapture(number).release()


def open_camera(number: int) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(number)
    if not capture.isOpened():
        capture.release()
        name = list_cameras().get(number)
        if name:
            raise InputError(f"{name} is busy, or access to it was refused. Close other programs or allow access.")
        raise InputError(f"There is no camera {number}, or access to it was refused.")
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*_CODEC))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _HEIGHT)
    capture.set(cv2.CAP_PROP_BUFFERSIZE, _QUEUED_FRAMES)
    return capture
