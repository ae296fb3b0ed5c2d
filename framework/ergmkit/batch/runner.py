"""Run a function on many sets of arguments. Neither order nor executor changes a result."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import Executor, as_completed
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.batch.fingerprint import Fingerprints
from ergmkit.batch.store import Columns, Store, as_columns, lasting_seed
from ergmkit.errors import ErgmError, ModelError
from ergmkit.sampling.options import Seed
from ergmkit.sampling.progress import progress_bar

Key = tuple[str | int | float, ...]
Task = Callable[..., pd.DataFrame]
_Job = tuple[tuple[Any, ...], np.random.SeedSequence]


@dataclass(frozen=True, eq=False)
class Outcome:
    """Each piece's table or the reason why it has none, in the order given.

    `resumed` counts the tables that were read from the folder.
    """

    tables: dict[Key, pd.DataFrame]
    failures: dict[Key, str]
    resumed: int

    def failure_table(self, key_names: list[str]) -> pd.DataFrame:
        rows = [(*key, reason) for key, reason in self.failures.items()]
        return pd.DataFrame(rows, columns=[*key_names, "reason"])


def keyed_seed(root: np.random.SeedSequence, key: Key) -> np.random.SeedSequence:
    """A seed that depends on what a piece is, and not on which others there are."""
    digest = hashlib.sha256(Fingerprints().of(key).encode()).digest()
    words = np.frombuffer(digest, "<u4", 4).tolist()
    return np.random.SeedSequence(root.entropy, spawn_key=(*root.spawn_key, *words))


def run_pieces(
    task: Task,
    pieces: Mapping[Key, tuple[Any, ...]],
    *,
    seed: Seed = None,
    folder: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    label: str = "Running",
    progress: bool | None = None,
) -> Outcome:
    """Call `task(*arguments, seed=...)` for each piece. It returns a table of numbers and text.

    With a `folder`, each table is saved as it arrives, under a digest of the task, the arguments,
    the seed and ergmkit's version; a later run reads those that match. Failures are not saved.
    """
    if executor is not None and not isinstance(executor, Executor):
        raise ModelError(
            f"`executor` must be a concurrent.futures.Executor, not {type(executor).__name__}. "
            "For Dask, pass client.get_executor()."
        )
    root = lasting_seed(seed, folder)
    jobs = {key: (arguments, keyed_seed(root, key)) for key, arguments in pieces.items()}
    done: dict[Key, Columns | str] = {}
    if store := None if folder is None else Store(folder):
        prints, release = Fingerprints(), version("ergmkit")
        names = {key: prints.of((release, task, job))[:32] for key, job in jobs.items()}
        saved = {key: store.read(name) for key, name in names.items()}
        done = {key: piece["table"] for key, piece in saved.items() if "table" in piece}
    resumed, todo = len(done), {key: job for key, job in jobs.items() if key not in done}
    with (
        progress_bar(label, len(todo), progress) as bar,
        closing(_completed(task, todo, executor)) as results,
    ):
        for key, result in results:
            done[key] = result
            if store and not isinstance(result, str):
                store.write(names[key], {"piece": list(map(str, key)), "table": result})
            bar.advance()
    ordered = [(key, done[key]) for key in pieces]
    return Outcome(
        {key: pd.DataFrame(result) for key, result in ordered if not isinstance(result, str)},
        {key: result for key, result in ordered if isinstance(result, str)},
        resumed,
    )


def _completed(
    task: Task, jobs: Mapping[Key, _Job], executor: Executor | None
) -> Generator[tuple[Key, Columns | str], None, None]:
    if executor is None:
        yield from ((key, _attempt(task, job)) for key, job in jobs.items())
        return
    futures = {}
    try:
        for key, job in jobs.items():
            try:
                futures[executor.submit(_attempt, task, job)] = key
            except Exception as error:  # it cannot be sent, or the workers are gone
                yield key, _reason(error)
        for future in as_completed(futures):
            failure = future.exception()
            yield futures[future], future.result() if failure is None else _reason(failure)
    finally:
        for future in futures:
            future.cancel()


def _attempt(task: Task, job: _Job) -> Columns | str:
    try:
        return as_columns(task(*job[0], seed=job[1]))
    except Exception as error:
        return _reason(error)


def _reason(error: BaseException) -> str:
    return str(error) if isinstance(error, ErgmError) else f"{type(error).__name__}: {error}"
