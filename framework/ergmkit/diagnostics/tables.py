"""Several fits side by side, for papers."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ergmkit.diagnostics.fits import require_fit
from ergmkit.diagnostics.typesetting import Cell, ModelTable, Row
from ergmkit.errors import ModelError, listing
from ergmkit.estimation.result import Fit
from ergmkit.sampling.options import whole_number

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"))
_MOST_DIGITS = 10


def table(
    *fits: Fit | Sequence[Fit] | Mapping[str, Fit],
    names: Sequence[str] | None = None,
    labels: Mapping[str, str] | None = None,
    digits: int = 2,
    stars: bool = True,
    level: float | None = None,
    odds_ratios: bool = False,
    likelihood: bool = True,
) -> ModelTable:
    """Set fits side by side, with one row for each coefficient of any of them.

    Args:
        fits: Fits, a list of them, or a mapping from column titles to fits.
        names: Column titles; by default "Model 1" and so on.
        labels: Row labels to use in place of coefficients' names.
        digits: Decimal places. A row whose standard error would round to zero gets more.
        stars: Mark two-sided p-values below 0.05, 0.01 and 0.001.
        level: Show confidence intervals at this level, such as 0.95, in place of standard errors.
        odds_ratios: Show exp(coefficient), with intervals.
        likelihood: Show the log-likelihood, AIC and BIC, which may first have to be simulated.
    """
    titles, models = _titled(fits, names)
    digits = whole_number(digits, "digits")
    level = 0.95 if odds_ratios and level is None else level
    columns = [_numbers(fit, level, odds_ratios) for fit in models]
    keys = list(dict.fromkeys(key for column in columns for key in column))
    renamed = dict(labels or {})
    if odd := set(renamed) - {name for name, _ in keys}:
        raise ModelError(f"`labels` names {listing(sorted(odd))}, which none of the fits has.")
    rows = tuple(
        (
            _one_line(renamed.get(key[0], key[0])),
            _cells([c.get(key) for c in columns], digits, stars),
        )
        for key in keys
    )
    what = "Odds ratios" if odds_ratios else "Coefficients"
    spread = "standard errors" if level is None else f"{100 * level:g}% confidence intervals"
    notes = [f"{what}, with {spread}."]
    if stars:
        notes.append("; ".join(f"{mark} p < {limit}" for limit, mark in _STARS) + ".")
    notes += (note for pair in zip(titles, models, strict=True) for note in _caveats(*pair))
    return ModelTable(titles, rows, _measures(models, likelihood), tuple(notes))


def _one_line(text: object) -> str:
    return " ".join(str(text).split())


def _titled(
    given: Sequence[Fit | Sequence[Fit] | Mapping[str, Fit]], names: Sequence[str] | None
) -> tuple[tuple[str, ...], list[Fit]]:
    titled: list[tuple[str | None, Any]] = []
    for item in given:
        if isinstance(item, Mapping):
            titled += item.items()
        else:
            titled += ((None, fit) for fit in (item if isinstance(item, list | tuple) else [item]))
    if not titled:
        raise ModelError("`table` needs at least one fit.")
    for _, fit in titled:
        require_fit(fit, "table")
    if names is None:
        names = [f"Model {k}" if title is None else title for k, (title, _) in enumerate(titled, 1)]
    elif isinstance(names, str) or len(names) != len(titled):
        raise ModelError(f"`names` must list one title for each of the {len(titled)} fits.")
    return tuple(map(_one_line, names)), [fit for _, fit in titled]


@dataclass(frozen=True)
class _Numbers:
    """`spread` is a standard error, an interval or nothing; `precision` is about its size."""

    value: float
    spread: tuple[float, ...]
    precision: float
    p: float
    is_offset: bool


def _numbers(fit: Fit, level: float | None, odds: bool) -> dict[tuple[str, int], _Numbers]:
    """By name and repeat, since two terms may give their coefficients the same name."""
    values = fit.coef.to_numpy()
    spreads = (fit.se.to_frame() if level is None else fit.conf_int(level)).to_numpy()
    precisions, p_values = fit.se.to_numpy(), fit.summary().table["p"].to_numpy()
    if odds:
        with np.errstate(over="ignore"):
            values, spreads = np.exp(values), np.exp(spreads)
            precisions = np.minimum(precisions, 1) * values
    return {
        (name, fit.names[:k].count(name)): _Numbers(
            values[k],
            tuple(spreads[k]) if fit.estimated[k] else (),
            precisions[k],
            p_values[k],
            fit.is_offset[k],
        )
        for k, name in enumerate(fit.names)
    }


def _cells(row: Sequence[_Numbers | None], digits: int, stars: bool) -> tuple[Cell, ...]:
    finest = min((n.precision for n in row if n and n.precision > 0), default=math.inf)
    while round(finest, digits) == 0 and digits < _MOST_DIGITS:
        digits += 1

    def text(value: float) -> str:
        return f"{value:z.{digits}f}".replace("inf", "Inf").replace("nan", "NA")

    def cell(numbers: _Numbers) -> Cell:
        marks = next((mark for limit, mark in _STARS if stars and numbers.p < limit), "")
        layout = ("(fixed)" if numbers.is_offset else "", "({})", "[{}, {}]")[len(numbers.spread)]
        return Cell(text(numbers.value), marks, layout.format(*map(text, numbers.spread)))

    return tuple(Cell() if numbers is None else cell(numbers) for numbers in row)


def _is_pseudo(fit: Fit) -> bool:
    return "mple" in fit.method and not fit.exact


def _caveats(title: str, fit: Fit) -> Iterator[str]:
    if not fit.converged:
        yield f"{title} did not converge."
    if _is_pseudo(fit):
        yield f"{title}: pseudo-likelihood; standard errors: {fit.errors}."


def _measures(fits: Sequence[Fit], likelihood: bool) -> tuple[Row, ...]:
    columns = []
    for fit in fits:
        column = {"Nodes": str(fit.net.n)}
        if fit.target is None:
            column["Known ties"] = str(len(fit.net.ties))
            if any(other.net.unknown for other in fits):
                column["Unknown dyads"] = str(fit.net.count(fit.net.unknown))
        at_maximum = fit.converged and fit.target is None and not _is_pseudo(fit)
        if likelihood and at_maximum:
            values = {"Log-likelihood": fit.loglik, "AIC": fit.aic, "BIC": fit.bic}
            kind = "" if fit.likelihood.absolute else " (relative)"  # never in one row with others
            column |= {name + kind: f"{value:z.1f}" for name, value in values.items()}
        columns.append(column)
    labels = dict.fromkeys(label for column in columns for label in column)
    return tuple((name, tuple(Cell(c.get(name, "")) for c in columns)) for name in labels)
