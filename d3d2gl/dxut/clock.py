"""``CDXUTTimer``, a stopwatch on Win32's clock, and so on the frame clock in a headless run."""

from d3d2gl import QueryPerformanceCounter, QueryPerformanceFrequency


class CDXUTTimer:
    """It is stopped at zero until ``Start`` or ``Reset``."""

    def __init__(self) -> None:
        self._stopped_at: float | None = 0.0
        self._base = self._last_asked = 0.0

    def GetAbsoluteTime(self) -> float:
        return QueryPerformanceCounter() / QueryPerformanceFrequency()

    def GetTime(self) -> float:
        return self.GetAbsoluteTime() - self._base if self._stopped_at is None else self._stopped_at

    def GetElapsedTime(self) -> float:
        """Since it was last asked, started or stopped."""
        before, self._last_asked = self._last_asked, self.GetTime()
        return max(self._last_asked - before, 0.0)

    def GetTimeValues(self) -> tuple[float, float, float]:
        """Returns the time, the absolute time and the elapsed time."""
        elapsed = self.GetElapsedTime()
        return self._last_asked, self.GetAbsoluteTime(), elapsed

    def IsStopped(self) -> bool:
        return self._stopped_at is not None

    def Reset(self) -> None:
        self._stopped_at = 0.0
        self.Start()

    def Start(self) -> None:
        self._last_asked = self.GetTime()
        self._base, self._stopped_at = self.GetAbsoluteTime() - self._last_asked, None

    def Stop(self) -> None:
        if self._stopped_at is None:
            self._stopped_at = self._last_asked = self.GetTime()

    def Advance(self) -> None:
        """Steps a stopped timer by a tenth of a second."""
        if self._stopped_at is not None:
            self._stopped_at += 0.1
