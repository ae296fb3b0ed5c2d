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
    is_new = np.empty(len(values), bool)
    is_new[:1], is_new[1:] = True, values[1:] != values[:-1]
    distinct: Ints = values[is_new]
    return distinct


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
    distinct, found = np.unique(values, return_inverse=True)
    return found, len(distinct)


def joint_ranks(first: Ints, *others: Ints) -> Ints:
    """Codes from 0 that are equal where all these codes are."""
    joint = ranks(np.asarray(first))[0]
    for codes in others:
        own, count = ranks(np.asarray(codes))
        joint = ranks(joint * count + own)[0]
    return joint
