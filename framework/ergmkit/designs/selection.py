"""Choosing nodes, with chances that may depend on their attributes."""

from collections.abc import Hashable, Mapping
from numbers import Real

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.network.selection import attribute

# The name of a column of relative chances, or a factor for some levels of some attributes.
Bias = str | Mapping[str, Mapping[Hashable, float]] | None


def group_codes(table: pd.DataFrame, name: str, role: str) -> Ints:
    codes = pd.factorize(attribute(table, name, role))[0]
    if (codes < 0).any():
        raise DataError(f"{role}: {listing(table.index[codes < 0])} have no {name}. Fill it in.")
    return codes


def positive_numbers(values: pd.Series, role: str) -> Floats:
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan)
    if (bad := ~(np.isfinite(numbers) & (numbers > 0))).any():
        raise DataError(
            f"{role} must be positive numbers, but are not for {listing(values.index[bad])}. "
            "Correct or remove them."
        )
    return numbers


def relative_chances(nodes: pd.DataFrame, bias: Bias) -> Floats:
    """The product of each node's factors. Levels that `bias` leaves out have the factor 1."""
    if isinstance(bias, str):
        return positive_numbers(attribute(nodes, bias, "`bias`"), f"The chances in {bias!r}")
    chances = np.ones(len(nodes))
    if bias is None:
        return chances
    if not isinstance(bias, Mapping) or not all(isinstance(f, Mapping) for f in bias.values()):
        raise ModelError(
            f"`bias` must name a column, or be like {{'party': {{'blue': 3}}}}, not {bias!r}."
        )
    for name, factors in bias.items():
        values = attribute(nodes, name, "`bias`")
        for level, factor in factors.items():
            if not isinstance(factor, Real) or not 0 < factor < np.inf:
                raise ModelError(f"`bias`: give {level!r} a positive factor, not {factor!r}.")
            if not (members := values.isin([level]).to_numpy()).any():
                known = listing(values.dropna().unique())
                raise DataError(f"`bias`: no node has {name} = {level!r}. Choose from {known}.")
            chances[members] *= factor
    return chances


def inclusion_probabilities(chances: Floats, size: int) -> Floats:
    """In proportion to the chances as far as the ceiling of 1 allows, and summing to `size`."""
    if size > len(chances):
        raise ModelError(
            f"A sample of {size:,} cannot be drawn from {len(chances):,} nodes. Draw fewer."
        )
    probabilities, open_ = np.ones(len(chances)), np.ones(len(chances), bool)
    while open_.any():
        probabilities[open_] = chances[open_] * (size - (~open_).sum()) / chances[open_].sum()
        if not (probabilities > 1).any():
            break
        open_ &= probabilities < 1
        probabilities[~open_] = 1
    return probabilities


def systematic(amounts: Floats, size: int, start: float) -> Ints:
    """`size` positions at even steps through the running total of `amounts`."""
    ends = amounts.cumsum()
    found = np.searchsorted(ends, (start + np.arange(size)) * (ends[-1] / size), side="right")
    positions: Ints = np.minimum(found, len(amounts) - 1)
    return positions


def choose(
    nodes: pd.DataFrame, size: int, bias: Bias, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """The sorted positions of `size` distinct nodes, and the probability that each had."""
    probabilities = inclusion_probabilities(relative_chances(nodes, bias), size)
    order = rng.permutation(len(nodes))
    chosen = np.sort(order[systematic(probabilities[order], size, rng.random())])
    return chosen, probabilities[chosen]
