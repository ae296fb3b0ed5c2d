"""Independent tasks on several threads."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from ergmkit.core.pacing import cancellation

T = TypeVar("T")
R = TypeVar("R")


def map_threads(function: Callable[[T], R], items: Iterable[T], workers: int) -> list[R]:
    """Results in order. An error or Ctrl-C stops the other tasks' chains within a chunk.

    A call from inside a task runs in that task's thread, since the cores are already busy.
    """
    todo = list(items)
    if min(workers, len(todo)) <= 1 or cancellation.get() is not None:
        return [function(item) for item in todo]
    stop = threading.Event()
    pool = ThreadPoolExecutor(workers, initializer=cancellation.set, initargs=(stop,))
    try:
        futures = [pool.submit(function, item) for item in todo]
        pending = set(futures)
        while pending:  # the timeout lets Ctrl-C through on every platform
            done, pending = wait(pending, 0.2, FIRST_EXCEPTION)
            for future in done:
                future.result()
        return [future.result() for future in futures]
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


_controller = cache(ThreadpoolController)


@contextmanager
def serial_algebra() -> Iterator[None]:
    """Our matrices are small: BLAS threads would only spin on the cores that the chains need."""
    if threading.current_thread() is not threading.main_thread():  # the limit is process-wide
        yield
        return
    with _controller().limit(limits=1, user_api="blas"):
        yield
