"""The `hope` function: its arguments, and the tables of its result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import groupby
from typing import Any, Literal, get_args

import pandas as pd

from ergmkit.batch.runner import keyed_seed
from ergmkit.checks import require_choice
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.estimation.fit import fit_quietly
from ergmkit.estimation.result import Fit
from ergmkit.estimation.sameness import same_network
from ergmkit.imputation.hope.evaluation import Evaluation, Refitting, Settings, Trial
from ergmkit.imputation.hope.leaks import require_design_bounds
from ergmkit.imputation.hope.result import Hope
from ergmkit.imputation.hope.scores import BASELINES, baselines, measure
from ergmkit.imputation.hope.splits import Scheme, Split
from ergmkit.imputation.impute import require_converged
from ergmkit.model.binding import Coefficients, bind
from ergmkit.model.model import ModelLike
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network
from ergmkit.network.notices import notify
from ergmkit.sampling.options import Seed, recorded_seed, seed_sequence, whole_number, worker_count
from ergmkit.sampling.progress import progress_bar
from ergmkit.sampling.threads import serial_algebra


def hope(
    model: ModelLike | Fit | Mapping[str, ModelLike | Fit],
    net: Network | None = None,
    *,
    ties: int = 25,
    nulls: int = 25,
    draws: int = 10,
    repeats: int | None = None,
    hide_rows: float | Sequence[float] = 0,
    folds: int | None = None,
    by: Literal["dyads", "senders"] = "dyads",
    cells: pd.DataFrame | Sequence[tuple[Any, Any]] | None = None,
    seed: Seed = None,
    workers: int | None = None,
    refit: Refitting = "reuse",
    method: str = "mle",
    offset: Coefficients | None = None,
    fix_coef: bool = False,
    allow_unconverged: bool = False,
    progress: bool | None = None,
) -> Hope:
    """Score a model's imputations on known dyads that are hidden from it.

    Args:
        model: A model, its `Fit` (which saves fitting it), or several by name, on the same splits.
        net: By default, the network of the fit.
        ties: How many known ties each repeat hides.
        nulls: How many known non-ties.
        draws: Imputations in each repeat.
        repeats: How many splits, or sets of folds. By default 20, or 1 with `folds` or `cells`.
        hide_rows: Also hide the rows of this share of the complete respondents, or of each share.
        folds: In place of `ties` and `nulls`, score every known dyad, in this many folds.
        by: Divide the folds by "dyads" or by "senders".
        cells: In place of `ties` and `nulls`, score these pairs of ids.
        seed: Fixes the result, whatever `workers` is.
        workers: Threads; by default, all cores.
        refit: "reuse" reweights and extends the full fit's sample where that is valid, and is
            otherwise "warm", a whole fit from the full estimate. "cold" fits from scratch.
        method: As in `ergmkit.fit`.
        offset: As in `ergmkit.fit`.
        fix_coef: As in `ergmkit.impute`.
        allow_unconverged: Score fits that did not converge; `refits` shows which.
        progress: Show a bar; by default, for slow runs that someone is watching.
    """
    scheme = Scheme.of(ties, nulls, repeats, hide_rows, folds, by, cells)
    settings = checked_settings(draws, refit, fix_coef, allow_unconverged)
    seed = recorded_seed(seed)
    models, root, threads = named_models(model), seed_sequence(seed), worker_count(workers)
    net = _network(models, net)
    bounds = [bind(m.model if isinstance(m, Fit) else m, net) for m in models.values()]
    for bound in bounds:
        require_design_bounds(bound)
    free = reduce(DyadSet.__and__, (bound.design.free_dyads(net) for bound in bounds))
    splits = scheme.splits(net, free, root)

    trials: dict[str, list[Trial]] = {name: [] for name in models}
    with serial_algebra(), progress_bar("HOPE", len(splits) * len(models), progress) as bar:
        for (name, given), bound in zip(models.items(), bounds, strict=True):
            own = keyed_seed(root, ("model", name))
            full = (
                given
                if isinstance(given, Fit)
                else fit_quietly(
                    given,
                    net,
                    method=method,
                    offset=offset if bound.is_offset.any() else None,
                    seed=own,
                    workers=threads,
                    progress=False,
                )
            )
            if not allow_unconverged:
                require_converged(full, "The fit to all the known dyads")
            evaluation = Evaluation(full, settings, own, bar)
            for _, alike in groupby(splits, lambda split: split.hide_rows):
                trials[name] += evaluation.run(list(alike), threads)
    used = {name: bound.model for name, bound in zip(models, bounds, strict=True)}
    options = {**scheme.options, **vars(settings), "method": method}
    result = Hope(*_tables(net, splits, trials), used, net, seed, options)
    if len(unseen := result.refits.loc[result.refits["estimate"].isna(), "term"]):
        notify(
            f"Some splits leave no known dyad to estimate {listing(unseen.unique())} from, and are "
            "imputed with that coefficient at 0. `refits` has NaN for them."
        )
    return result


def checked_settings(
    draws: int, refit: Refitting, fix_coef: bool, allow_unconverged: bool
) -> Settings:
    require_choice(refit, get_args(Refitting), "refit")
    return Settings(whole_number(draws, "draws", 1), refit, fix_coef, allow_unconverged)


def named_models(given: Any) -> dict[str, Any]:
    if isinstance(given, list | tuple):
        given = {f"model {k}": model for k, model in enumerate(given, 1)}
    if not isinstance(given, Mapping):
        return {"model": given}
    models = {str(name): model for name, model in given.items()}
    if not models or len(models) < len(given) or set(models) & set(BASELINES):
        raise ModelError(f"Give at least one model, with names other than {listing(BASELINES)}.")
    return models


def _network(models: Mapping[str, Any], net: Network | None) -> Network:
    fits = [model for model in models.values() if isinstance(model, Fit)]
    if net is None and not fits:
        raise ModelError("`hope` needs a network, unless it is given a Fit.")
    net = fits[0].net if net is None else net
    for fit in fits:
        if fit.target is not None or not (isinstance(net, Network) and same_network(fit.net, net)):
            raise DataError("This Fit was made to other data. Pass its `model` instead.")
    return net


def _tables(
    net: Network, splits: list[Split], trials: Mapping[str, list[Trial]]
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    def place(name: str, split: Split) -> dict[str, Any]:
        return {"model": name, "hide_rows": split.hide_rows, "repeat": split.repeat}

    scores, predictions, refits = [], [], []
    for name, own in trials.items():
        for split, trial in zip(splits, own, strict=True):
            at = place(name, split)
            scores.append(at | trial.measures)
            cells = net.dyad_table(split.cells).assign(
                tie=split.truth, probability=trial.probabilities
            )
            predictions.append(cells.assign(**at)[[*at, *cells]])
            how = {"reweighted": trial.reweighted, "converged": trial.converged}
            refits += [at | {"term": k, "estimate": v} | how for k, v in trial.coefficients.items()]
    simple = [
        place(name, split) | measure(net, split, prediction)
        for split in splits
        for name, prediction in baselines(net.hiding(split.hidden), split).items()
    ]
    scores += sorted(simple, key=lambda row: BASELINES.index(row["model"]))
    return pd.DataFrame(scores), pd.concat(predictions, ignore_index=True), pd.DataFrame(refits)
