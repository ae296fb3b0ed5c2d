"""Jobs in processes of their own, so that not even a crash in one can stop another."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Callable, Generator, Mapping
from multiprocessing.connection import wait
from typing import Any


def _answer(sender: Any, job: Callable[[], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    sender.send(job())


def run_apart(
    jobs: Mapping[str, Callable[[], Any]], at_once: int, preload: list[str]
) -> Generator[tuple[str, Any, int | None], None, None]:
    """Each job's name, result and exit code, as it ends. A job that died has the result None."""
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context: Any = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    if can_fork:
        context.set_forkserver_preload(preload)
    waiting = list(jobs)
    running: dict[Any, tuple[str, Any]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                name, (receiver, sender) = waiting.pop(0), context.Pipe(duplex=False)
                process = context.Process(target=_answer, args=(sender, jobs[name]), daemon=True)
                process.start()
                sender.close()
                running[receiver] = (name, process)
            ready: list[Any] = wait(list(running), 0.2)
            for receiver in ready:
                try:
                    result = receiver.recv()
                except EOFError:
                    result = None
                name, process = running.pop(receiver)
                receiver.close()
                process.join()
                yield name, result, process.exitcode
    finally:
        for _, process in running.values():
            process.terminate()
            process.join()
