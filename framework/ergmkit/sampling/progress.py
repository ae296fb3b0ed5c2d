"""Progress bars, for jobs that turn out to be slow."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Progress:
    """Safe to advance from several threads."""

    def __init__(self, bar: Any = None) -> None:
        self._bar, self._lock = bar, threading.Lock()

    def advance(self, amount: float = 1) -> None:
        if self._bar is not None:
            with self._lock:
                self._bar.update(amount)

    def expect(self, more: float) -> None:
        """Revise the total: this much work is still to come."""
        if self._bar is not None:
            self._bar.total = self._bar.n + more


@contextmanager
def progress_bar(label: str, total: float | None, show: bool | None) -> Iterator[Progress]:
    """With `show` None, a bar appears after two seconds, in a terminal or a notebook."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not (watched if show is None else show):
        yield Progress()
        return
    from tqdm import tqdm

    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(
        desc=label, total=total, delay=0 if show else 2, leave=False, bar_format=layout
    ) as bar:
        yield Progress(bar)
