"""Choosing the decay of a model's geometrically weighted terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from ergmkit.batch.runner import keyed_seed
from ergmkit.checks import require_choice
from ergmkit.diagnostics.canvas import ACCENT, COLOURS, new_figure, tidy
from ergmkit.errors import EstimationError, ModelError, SamplingError, listing
from ergmkit.estimation.fit import fit_quietly
from ergmkit.estimation.result import Fit
from ergmkit.imputation.hope.run import hope
from ergmkit.imputation.hope.scores import LOSSES, MEASURES
from ergmkit.imputation.impute import require_converged
from ergmkit.model.binding import Coefficients
from ergmkit.model.model import Model, ModelLike, as_model
from ergmkit.model.term import Term, Terms
from ergmkit.network.network import Network
from ergmkit.sampling.options import Seed, seed_sequence
from ergmkit.sampling.progress import progress_bar

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class DecaySearch:
    """`profile` has, for each decay, the `score` by `criterion`, its `se`, and why it `failed`."""

    profile: pd.DataFrame
    criterion: str
    best: float
    fit: Fit

    @property
    def model(self) -> Model:
        """The model at the best decay."""
        return self.fit.model

    def plot(self) -> Figure:
        """The profile, with bars of two standard errors."""
        figure, profile = new_figure(5, 3.2), self.profile
        axes = figure.add_subplot()
        axes.errorbar(profile.index, profile["score"], 2 * profile["se"], marker="o", c=COLOURS[0])
        axes.axvline(self.best, color=ACCENT, linestyle=":", label=f"best: {self.best:g}")
        axes.set(xlabel="Decay", ylabel=self.criterion)
        axes.legend(frameon=False)
        tidy(axes)
        return figure

    def __repr__(self) -> str:
        scored, failed = self.profile[["score", "se"]].dropna(how="all"), self.profile["failed"]
        lines = [f"Best decay by {self.criterion}: {self.best:g}", scored.to_string()]
        if len(self.profile) > 1 and 0 < self.best in self.profile.index[[0, -1]]:
            lines.append("That is an end of the range, so a better one may lie beyond it.")
        return "\n".join([*lines, *(f"{k:g}: {why}" for k, why in failed[failed != ""].items())])


def search_decay(
    model: ModelLike | Callable[[float], ModelLike],
    net: Network,
    decays: Sequence[float] = (0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5),
    *,
    by: Literal["likelihood", "hope"] = "likelihood",
    measure: str = "overall",
    seed: Seed = None,
    workers: int | None = None,
    offset: Coefficients | None = None,
    progress: bool | None = None,
    **hope_options: Any,
) -> DecaySearch:
    """Fit a model at each of several decays, and pick the best.

    Args:
        model: Every term of it that takes a `decay` gets each in turn. To vary anything else,
            pass a function from a number to a model.
        net: The data.
        decays: The values to try. One at which the model cannot be fitted is passed over.
        by: The highest "likelihood", or the best "hope" score on the same splits.
        measure: HOPE's measure to go by, such as "overall" or "brier".
        seed: Fixes the result, whatever `workers` is.
        workers: Threads; by default, all cores.
        offset: As in `ergmkit.fit`.
        progress: Show a bar; by default, for slow runs that someone is watching.
        **hope_options: Such as `ties`, `nulls` and `repeats`.
    """
    require_choice(by, ("likelihood", "hope"), "by")
    require_choice(measure, MEASURES, "measure")
    if by == "likelihood" and hope_options:
        raise ModelError(f"{listing(hope_options)} would apply only with by='hope'.")
    values = np.ravel(np.asarray(decays, object)).tolist()
    if not values or not all(
        isinstance(value, Real) and np.isfinite(float(value)) for value in values
    ):
        raise ModelError(f"`decays` must be one or more numbers, not {decays!r}.")
    root, fits, rows = seed_sequence(seed), {}, {}
    models = {d: _at_decay(model, d) for d in sorted(set(map(float, values)))}
    with progress_bar("Searching", len(models), progress) as bar:
        for decay, candidate in models.items():
            try:
                own = keyed_seed(root, (decay,))
                fits[decay] = fit = fit_quietly(
                    candidate, net, seed=own, workers=workers, offset=offset, progress=False
                )
                require_converged(fit, "The fit")
                if by == "likelihood":
                    rows[decay] = (fit.loglik, fit.loglik_se, "")
                else:
                    scores = hope(
                        fit, seed=root, workers=workers, progress=False, **hope_options
                    ).scores
                    by_repeat = scores[scores["model"] == "model"].groupby("repeat")[measure].mean()
                    rows[decay] = (by_repeat.mean(), by_repeat.std() / len(by_repeat) ** 0.5, "")
            except (EstimationError, SamplingError) as error:
                rows[decay] = (np.nan, np.nan, str(error))
            bar.advance()
    profile = pd.DataFrame(rows.values(), pd.Index(rows, name="decay"), ["score", "se", "failed"])
    if profile["score"].isna().all():
        raise EstimationError(f"No decay gave a score. {profile['failed'].iloc[0]}")
    sign = -1 if by == "hope" and measure in LOSSES else 1
    best = list(models)[(sign * profile["score"]).argmax()]
    criterion = "log-likelihood" if by == "likelihood" else f"HOPE ({measure})"
    return DecaySearch(profile, criterion, best, fits[best])


def _at_decay(model: ModelLike | Callable[[float], ModelLike], decay: float) -> Model:
    if callable(model):
        return as_model(model(decay))
    model = as_model(model)
    if not any("decay" in term.arguments for term in model.terms):
        raise ModelError(
            f"No term of {model.terms!r} takes a `decay`. Add one, or pass a function from the "
            "decay to a model."
        )
    return Model(Terms(tuple(_fixed_at(term, decay) for term in model.terms)), model.constraints)


def _fixed_at(term: Term, decay: float) -> Term:
    if "decay" not in term.arguments:
        return term
    given = term.definition.__signature__.bind(*term.args, **term.kwargs)
    given.arguments["decay"] = decay
    if "fixed" in term.arguments:
        given.arguments["fixed"] = True
    return Term(term.definition, given.args, given.kwargs)
