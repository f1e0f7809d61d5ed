"""A camera that a test can hold up, unplug, or feed by hand."""

import queue
import threading
import time

from tests.inspector.waiting import CEILING_SECONDS

RATE = 30


class FakeCamera:
    """Stands in for cv2.VideoCapture on a camera's number. It shows its frames round and round."""

    def __init__(self, frames):
        self.frames = frames
        self.present = True
        self.holders = 0
        self.opened_by = []  # threads
        self.opens = threading.Event()  # While it is clear, opening blocks.
        self.flows = threading.Event()  # While it is clear, reading blocks, but for frames that are put in `by_hand`.
        self.by_hand = queue.SimpleQueue()
        self._reads = 0
        self._unplugged = False
        self._fails_once = False
        self.unblock()

    def unblock(self):
        self.opens.set()
        self.flows.set()

    def unplug(self):
        """One read fails, and the later ones repeat the last frame, as with a real driver."""
        self._fails_once = True

    def plug_in(self):
        self._unplugged = False

    def open(self):
        self.opened_by.append(threading.current_thread())
        self.opens.wait(CEILING_SECONDS)
        self.holders += 1
        return self

    def isOpened(self):
        return self.present

    def get(self, _property):
        return RATE

    def set(self, _property, _value):
        return True

    def release(self):
        self.holders -= 1

    def read(self):
        while not self.flows.wait(1 / RATE):
            if not self.by_hand.empty():
                return True, _bgr(self.by_hand.get())
        time.sleep(1 / RATE)
        if self._fails_once:
            self._fails_once = False
            self._unplugged = True
            return False, None
        if not self._unplugged:
            self._reads += 1
        return True, _bgr(self.frames[self._reads % len(self.frames)])


def _bgr(frame):
    return frame[..., ::-1].copy()
