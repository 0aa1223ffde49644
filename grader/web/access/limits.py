"""How much one person may ask of the server."""

import threading
import time
from collections.abc import Callable

# Below waitress's threshold for spilling a body to disk, so a full disk cannot lose a request.
MAX_REQUEST_BYTES = 500_000
MAX_STAFF_BYTES = 100_000_000


class RateLimit:
    """A bucket for each link, never for an address, which a whole class may share."""

    def __init__(
        self, burst: int, per_second: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.burst, self.per_second, self.clock = burst, per_second, clock
        self._buckets: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def allows(self, who: str) -> bool:
        with self._lock:
            now = self.clock()
            left, then = self._buckets.get(who, (self.burst, now))
            left = min(self.burst, left + (now - then) * self.per_second)
            self._buckets[who] = (left - 1 if left >= 1 else left, now)
            return left >= 1
