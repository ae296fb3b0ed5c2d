"""Survey weights, their calibration to known margins, and design-based covariances."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.designs.selection import positive_numbers
from ergmkit.errors import DataError, listing
from ergmkit.network.selection import attribute

# For an attribute or a tuple of attributes, the population's count or share at each level.
Margins = Mapping[str | tuple[str, ...], "Mapping[Hashable, float] | pd.Series"]
_RAKING_ROUNDS, _RAKING_TOLERANCE = 1000, 1e-10


@dataclass(frozen=True, eq=False)
class Weighting:
    """How respondents stand for a population.

    Attributes:
        shares: The part of the population that each stands for. They sum to 1.
        cells: For each margin that the shares were fitted to, each respondent's cell.
        strata: Codes of the groups that were sampled separately.
        clusters: Codes of the units that were sampled whole.
    """

    shares: Floats
    cells: tuple[Ints, ...] = ()
    strata: Ints | None = None
    clusters: Ints | None = None

    @staticmethod
    def of(
        respondents: pd.DataFrame,
        weights: Floats,
        margins: Margins | None = None,
        strata: Ints | None = None,
        clusters: Ints | None = None,
    ) -> Weighting:
        """Rake the weights to the margins; with one margin that is post-stratification."""
        known = [_margin(respondents, by, totals) for by, totals in (margins or {}).items()]
        shares = weights / weights.sum()
        for _ in range(_RAKING_ROUNDS):
            for cell, wanted in known:
                shares = shares * (wanted / np.bincount(cell, shares))[cell]
            if all(np.allclose(np.bincount(c, shares), w, _RAKING_TOLERANCE, 0) for c, w in known):
                return Weighting(shares, tuple(cell for cell, _ in known), strata, clusters)
        raise DataError(
            f"No weights meet the margins of {listing(margins or ())} at once. Check that they "
            "describe one population, or merge levels that few respondents have."
        )

    def mean(self, values: Floats) -> Floats:
        return self.shares @ values

    def errors(self, values: Floats, population_size: int | None) -> Floats:
        """Rows whose cross-product is the covariance of `mean(values)`, by linearisation."""
        shares, n = self.shares[:, None], len(self.shares)
        known = np.hstack([np.ones((n, 1)), *(c[:, None] == np.unique(c) for c in self.cells)])
        slopes, _, rank, _ = np.linalg.lstsq(known * shares**0.5, values * shares**0.5)
        scores = shares * (values - known @ slopes) * np.sqrt((n - 1) / max(n - int(rank), 1))
        if population_size is not None and self.clusters is None:
            scores *= np.sqrt(np.maximum(1 - 1 / (population_size * shares), 0))
        strata = np.zeros(n, int) if self.strata is None else self.strata
        clusters = np.arange(n) if self.clusters is None else self.clusters
        units = pd.DataFrame(scores).groupby([strata, clusters]).sum()
        within = units.groupby(level=0)
        counts = within[0].transform("size").to_numpy()[:, None]
        if (counts < 2).any():
            raise DataError(
                "Standard errors need at least two egos, or two clusters, in every stratum. "
                "Merge the smallest strata."
            )
        centred = (units - within.transform("mean")).to_numpy()
        errors: Floats = centred * np.sqrt(counts / (counts - 1))
        return errors


def _margin(
    respondents: pd.DataFrame,
    by: str | tuple[str, ...],
    totals: Mapping[Hashable, float] | pd.Series,
) -> tuple[Ints, Floats]:
    """Each respondent's cell, and the population's share in each."""
    if not isinstance(totals, Mapping | pd.Series):
        raise DataError(f"`margins`: give {by!r} a count or share for each level, not {totals!r}.")
    given = pd.Series({level: total for level, total in totals.items() if total != 0})
    wanted = positive_numbers(given, f"The margins of {by!r}")
    if isinstance(by, str) or len(by) == 1:
        levels = pd.Index(attribute(respondents, by if isinstance(by, str) else by[0], "`margins`"))
        given.index = given.index.get_level_values(0)
    else:
        levels = pd.MultiIndex.from_arrays(
            [attribute(respondents, name, "`margins`") for name in by]
        )
    cell = given.index.get_indexer(levels)
    if (cell < 0).any():
        raise DataError(
            f"The margins of {by!r} leave out {listing(levels[cell < 0].unique())}, which some "
            "egos have. Give every level a positive count or share."
        )
    if (empty := np.bincount(cell, minlength=len(wanted)) == 0).any():
        raise DataError(
            f"No ego has {by!r} = {listing(given.index[empty])}, so no weights can stand for that "
            "part of the population. Merge it with another level."
        )
    return cell, wanted / wanted.sum()
