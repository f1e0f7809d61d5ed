"""How fast and how late live frames reach the screen."""

from collections import deque
from statistics import fmean

_FRAMES = 45  # over which it is measured: a second and a half
_LEAST_SECONDS = 0.001  # A coarse clock can give two frames the same time.


class FrameRate:
    """Measures the last few frames."""

    def __init__(self) -> None:
        self._shown_at: deque[float] = deque(maxlen=_FRAMES)
        self._delays: deque[float] = deque(maxlen=_FRAMES)

    @property
    def known(self) -> bool:
        return len(self._shown_at) > 1

    @property
    def per_second(self) -> float:
        seconds = self._shown_at[-1] - self._shown_at[0]
        return (len(self._shown_at) - 1) / max(seconds, _LEAST_SECONDS)

    @property
    def delay_ms(self) -> float:
        return 1000 * fmean(self._delays)

    def add(self, captured_at: float, shown_at: float) -> None:
        self._shown_at.append(shown_at)
        self._delays.append(shown_at - captured_at)

    def clear(self) -> None:
        self._shown_at.clear()
        self._delays.clear()
