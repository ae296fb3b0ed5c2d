"""Which of the engine's moves a space needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ergmkit.core.native import ffi
from ergmkit.model.constraint import Space
from ergmkit.network.bounds import DegreeBounds


@dataclass(frozen=True)
class Mix:
    """How much of each move goes into one update of a row; see `ek_mix` in engine.h."""

    toggles: bool = True
    swaps: float = -1
    pinned_swaps: float = 1
    redraws: float = 0
    rewires: float = 0
    own_moves: float = 0
    heat_bath: float = 0.2

    @staticmethod
    def suited_to(space: Space, directed: bool) -> Mix:
        """Add the blind moves only where toggles and swaps may not connect the space."""
        # With caps alone every graph leads down to the same one, and with minimums alone up.
        is_tight = any(b.low.any() for b in space.bounds) and any(
            (b.high < len(b.high)).any() for b in space.bounds
        )
        binds_heads = any(bounds.side == "in" or not directed for bounds in space.bounds)
        proposes = any(ffi.cast("ek_kernel *", rule.address).propose for rule in space.kernels)
        spare = 1 if has_veto(space) else 0  # a veto may forbid anything
        toggles_suffice = space.has_toggles and not is_tight and not spare
        return Mix(
            toggles=space.has_toggles,
            swaps=-1 if space.has_toggles else 1,
            pinned_swaps=0.1 if toggles_suffice else 1,
            redraws=16 if is_tight and _groups_cross(space.bounds) else spare,
            rewires=24 if is_tight and binds_heads else spare,
            own_moves=proposes * (2 if toggles_suffice else 8),
        )


def has_veto(space: Space) -> bool:
    """A kernel that only proposes moves leaves the space as its dyads and bounds describe it."""
    return any(ffi.cast("ek_kernel *", rule.address).veto for rule in space.kernels)


def _groups_cross(all_bounds: Sequence[DegreeBounds]) -> bool:
    """Whether two groups may overlap without one holding the other."""
    members = np.unique(np.hstack([b.groups for b in all_bounds]), axis=0).astype(float)
    shared = members.T @ members
    sizes = np.diag(shared)
    crossing = (shared > 0) & (shared < np.minimum.outer(sizes, sizes))
    scoped = [bounds.scope is not None for bounds in all_bounds]
    return bool(crossing.any()) or (any(scoped) and len(scoped) > 1)
