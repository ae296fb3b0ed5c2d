"""Set operations on arrays of integers, where NumPy's general ones cost several times more."""

import numpy as np

from ergmkit.arrays import Bools, Ints


def in_sorted(haystack: Ints, needles: Ints) -> Bools:
    if not len(haystack):
        return np.zeros(np.shape(needles), bool)
    found: Bools = haystack.take(haystack.searchsorted(needles), mode="clip") == needles
    return found


def sorted_unique(*arrays: Ints) -> Ints:
    """The distinct values of them all, in order."""
    values = np.concatenate(arrays)
    values.sort()
    distinct: Ints = values[_starts_run(values)]
    return distinct


def _starts_run(ordered: Ints) -> Bools:
    is_new = np.empty(len(ordered), bool)
    is_new[:1], is_new[1:] = True, ordered[1:] != ordered[:-1]
    return is_new


def ranks(values: Ints) -> tuple[Ints, int]:
    """Each value's place among the distinct values in order, and the number of those."""
    if values.dtype.kind == "i" and len(values):
        least, most = int(values[values.argmin()]), int(values[values.argmax()])
        if most - least < 4 * len(values) + 1000:  # counting beats sorting
            shifted = values.astype(np.intp) - least
            present = np.bincount(shifted).nonzero()[0]
            place = np.empty(most - least + 1, np.intp)
            place[present] = np.arange(len(present))
            return place[shifted], len(present)
    firsts, found = examples(values)
    return found, len(firsts)


def examples(values: Ints) -> tuple[Ints, Ints]:
    """The first place of each distinct value, in order of the values, and each value's rank."""
    order = values.argsort()
    is_new = _starts_run(values[order])
    kinds = np.empty(len(values), np.intp)
    kinds[order] = is_new.cumsum() - 1
    return np.minimum.reduceat(order, is_new.nonzero()[0]), kinds


def joint_ranks(first: Ints, *others: Ints) -> Ints:
    """Codes from 0 that are equal where all these codes are."""
    joint = ranks(np.asarray(first))[0]
    for codes in others:
        own, count = ranks(np.asarray(codes))
        joint = ranks(joint * count + own)[0]
    return joint
