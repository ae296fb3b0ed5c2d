"""What the values of a valued network mean for a binary one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ergmkit.arrays import Bools, Floats
from ergmkit.errors import DataError, listing
from ergmkit.network.notices import notify

Values = float | Iterable[float] | Literal["positive"] | Callable[[Floats], ArrayLike]
SIENA_CODES = frozenset((0, 1, 9, 10, 11))


def describe_values(values: Floats) -> str:
    return listing(f"{value:g}" for value in np.unique(values))


@dataclass(frozen=True)
class Coding:
    """Which values are ties, and which are unknown besides NaN. The others are not ties."""

    tie_values: Values | None = None
    unknown_values: Values | None = None

    def of_cells(self, values: Floats, what: str) -> tuple[Bools, Bools]:
        """The ties and the unknown among cells of a matrix, where a code may mean anything."""
        unknown = self._unknown(values)
        if self.tie_values is not None:
            return _among(values, self.tie_values, "tie_values") & ~unknown, unknown
        if (odd := ~unknown & (values != 0) & (values != 1)).any():
            raise DataError(
                f"{what} holds values other than 0 and 1 ({describe_values(values[odd])}), and "
                "ties are binary. Say which values are ties and which are unknown, as in "
                'tie_values=[1, 2] or tie_values="positive", and unknown_values=[9].'
            )
        return (values == 1) & ~unknown, unknown

    def of_listed(self, values: Floats, what: str) -> tuple[Bools, Bools]:
        """The same for listed pairs, which are ties if their weights are all positive."""
        unknown = self._unknown(values)
        weights = values[~unknown]
        if self.tie_values is not None or not (weights > 0).all():
            return self.of_cells(values, what)
        if {1, 9} <= set(np.unique(weights)) <= SIENA_CODES and self.unknown_values is None:
            raise DataError(
                f"{what} has the values {describe_values(weights)}, which may be weights or "
                "RSiena's codes (9 missing, 10 structural zero, 11 structural one). Pass "
                'tie_values="positive" for weights, or tie_values=[1, 11] and unknown_values=9.'
            )
        if (weights != 1).any():
            notify(
                f"{what} has weights ({describe_values(weights)}). Each listed pair is read as one "
                'tie and its weight is not kept. Confirm that with tie_values="positive", or '
                "choose with tie_values= and unknown_values=."
            )
        return ~unknown, unknown

    def _unknown(self, values: Floats) -> Bools:
        blank: Bools = np.isnan(values)
        if self.unknown_values is None:
            return blank
        return blank | _among(values, self.unknown_values, "unknown_values")


def _among(values: Floats, chosen: Values, name: str) -> Bools:
    if callable(chosen):
        return np.asarray(chosen(values), bool)
    if isinstance(chosen, str) and chosen == "positive":
        return values > 0
    try:
        several = isinstance(chosen, Iterable) and not isinstance(chosen, str)
        return np.isin(values, np.array(list(chosen) if several else chosen, float))  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise DataError(
            f'`{name}` must be numbers, "positive" or a function of an array, not {chosen!r}.'
        ) from None
