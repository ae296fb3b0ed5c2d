"""Pairs of positions, checked before C reads them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ergmkit.arrays import Ints
from ergmkit.core.native import ffi, lib, pointer
from ergmkit.errors import DataError, listing
from ergmkit.network.network import Network


def engine_modes(net: Network) -> Any:
    """The nodes' modes as C reads them, valid while the result lives."""
    return ffi.NULL if net.mode is None else ffi.from_buffer("uint8_t[]", net.mode.astype(np.uint8))


def engine_dyads(net: Network, mode: Any, pairs: ArrayLike) -> Ints:
    """Contiguous dyads, with bipartite tails in mode 0. `mode` is from `engine_modes`."""
    table = np.asarray(pairs).reshape(-1, 2)
    if table.dtype == np.int32:
        table = np.ascontiguousarray(table)
        if lib.ek_first_stray(net.n, mode, len(table), pointer(table)) < 0:
            return table
    if len(table) and not 0 <= table.min() <= table.max() < net.n:
        raise DataError(f"Node positions must lie between 0 and {net.n - 1}.")
    table = table.astype(np.int32, copy=False)
    sides = table if net.mode is None else net.mode[table]
    if (same := sides[:, 0] == sides[:, 1]).any():
        raise DataError(f"No tie can join the positions {listing(table[same].tolist())}.")
    return np.ascontiguousarray(table if net.mode is None else net.oriented(table))
