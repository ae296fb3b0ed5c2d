"""Arguments that every sampling operation takes."""

import os
from numbers import Integral

import numpy as np

from ergmkit.errors import ModelError

Seed = int | np.random.SeedSequence | np.random.Generator | None


def whole_number(value: object, name: str, least: int = 0) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole or int(value) < least:  # type: ignore[call-overload]
        raise ModelError(f"`{name}` must be a whole number of at least {least}, not {value!r}.")
    return int(value)  # type: ignore[call-overload, no-any-return]


def seed_sequence(seed: Seed) -> np.random.SeedSequence:
    """A fresh sequence to spawn from, so that passing one seed twice gives the same result."""
    if isinstance(seed, np.random.SeedSequence):
        return np.random.SeedSequence(seed.entropy, spawn_key=seed.spawn_key)
    if isinstance(seed, np.random.Generator):
        return np.random.SeedSequence(int(seed.integers(2**63)))
    return np.random.SeedSequence(None if seed is None else whole_number(seed, "seed"))


def recorded_seed(seed: Seed) -> int:
    """An integer that repeats the run."""
    if seed is None or isinstance(seed, np.random.SeedSequence | np.random.Generator):
        return int(seed_sequence(seed).generate_state(1)[0])
    return whole_number(seed, "seed")


def worker_count(workers: int | None) -> int:
    """By default, every core that this process may use."""
    if workers is not None:
        return whole_number(workers, "workers", 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
