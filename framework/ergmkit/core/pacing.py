"""Long C calls cut into short ones, so that Ctrl-C and cancellation are answered promptly."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextvars import ContextVar

CHUNK_SECONDS = 0.05
FIRST_DYADS = 256  # in the first chunk of work that goes dyad by dyad

# Python delivers Ctrl-C to the main thread alone; workers watch this event instead.
cancellation: ContextVar[threading.Event | None] = ContextVar("cancellation", default=None)


class Pacer:
    """Learns how many units of one kind of work fit into a chunk. It never changes a result."""

    def __init__(self, size: int = 16) -> None:
        self.size = size

    def chunks(self, total: int, unit: int = 1) -> Iterator[slice]:
        """Slices of `total` items that cost `unit` each. Do the work between the yields."""
        done, cancelled = 0, cancellation.get()
        while done < total:
            if cancelled is not None and cancelled.is_set():
                raise CancelledError
            count = min(total - done, max(1, self.size // unit))
            started = time.perf_counter()
            yield slice(done, done + count)
            room = CHUNK_SECONDS / max(time.perf_counter() - started, 1e-7)
            paced = max(1, int(count * unit * min(room, 16)))
            self.size = paced if room < 1 else max(self.size, paced)
            done += count
