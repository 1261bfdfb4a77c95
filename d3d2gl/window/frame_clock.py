"""Time that depends only on what the application does."""

#: Frames start at whole sixtieths of a nanosecond, so that no rounding adds up.
_SIXTIETHS = 60
_FRAME = 1_000_000_000
#: An application that reads the clock this often in one frame is waiting for it, and would wait for ever.
_READS_OF_A_BUSY_WAIT = 20_000


class FrameClock:
    """Starts at zero. A frame lasts 1/60 s, or as long as the application waits in it. All times are nanoseconds."""

    def __init__(self) -> None:
        self._frame_start = 0
        self.now = 0
        self._reads = 0

    def read(self) -> int:
        self._reads += 1
        if self._reads > _READS_OF_A_BUSY_WAIT:
            self.wait(1_000_000)
        return self.now

    def wait(self, duration: int) -> None:
        self.now += duration

    def next_frame(self) -> None:
        self._frame_start = max(self._frame_start + _FRAME, self.now * _SIXTIETHS)
        self.now = self._frame_start // _SIXTIETHS
        self._reads = 0
