"""The `study` function."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal

import numpy as np
import pandas as pd

from ergmkit.batch.runner import Key, keyed_seed, run_pieces
from ergmkit.batch.store import lasting_seed
from ergmkit.errors import DataError, listing
from ergmkit.estimation.result import Fit
from ergmkit.imputation.hope.evaluation import Refitting
from ergmkit.imputation.hope.run import checked_settings, hope, named_models
from ergmkit.imputation.hope.scores import BASELINES, MEASURES
from ergmkit.imputation.hope.splits import Scheme, complete_respondents
from ergmkit.imputation.presets import nested_models
from ergmkit.imputation.studies.result import Study
from ergmkit.model.binding import Coefficients
from ergmkit.model.model import Model, ModelLike, as_model
from ergmkit.network.missingness import nonrespondents
from ergmkit.network.network import Network
from ergmkit.network.notices import notify
from ergmkit.sampling.options import Seed, worker_count

_PIECE = ["network", "model", "hide_rows"]


@dataclass(frozen=True)
class _Options:
    """Saved pieces hold for any number of workers, so that is no part of their identity."""

    of_hope: dict[str, Any]
    workers: int = field(compare=False)


def study(
    networks: Mapping[str, Network] | Sequence[Network] | Network,
    models: Mapping[str, ModelLike] | ModelLike | None = None,
    *,
    ties: int = 25,
    nulls: int = 25,
    draws: int = 10,
    repeats: int | None = None,
    hide_rows: float | Sequence[float] = 0,
    folds: int | None = None,
    by: Literal["dyads", "senders"] = "dyads",
    seed: Seed = None,
    folder: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    refit: Refitting = "reuse",
    method: str = "mle",
    offset: Coefficients | None = None,
    fix_coef: bool = False,
    allow_unconverged: bool = False,
    progress: bool | None = None,
) -> Study:
    """Run `hope` for every network, model and share of hidden rows. See it for most arguments.

    Args:
        networks: By name.
        models: By name; by default, `nested_models()`. On one network they share their splits.
        folder: Keeps each finished piece, so that running the study again resumes it.
        executor: Any `concurrent.futures` executor. It does not change the result.
        workers: Threads for each piece: by default all cores, or 1 with an executor.
    """
    scheme = Scheme.of(ties, nulls, repeats, hide_rows, folds, by)
    settings = checked_settings(draws, refit, fix_coef, allow_unconverged)
    nets, root = _named_networks(networks), lasting_seed(seed, folder)
    given = nested_models() if models is None else named_models(models)
    named = {name: m.model if isinstance(m, Fit) else as_model(m) for name, m in given.items()}
    hiding = {name: value for name, value in scheme.options.items() if name != "hide_rows"}
    options = _Options(
        {**hiding, **vars(settings), "method": method, "offset": offset},
        worker_count(1 if workers is None and executor is not None else workers),
    )
    pieces: dict[Key, tuple[Any, ...]] = {
        (name, label, share): (net, label, model, share, keyed_seed(root, (name,)), options)
        for (name, net), (label, model), share in product(
            nets.items(), named.items(), scheme.hide_rows
        )
    }
    outcome = run_pieces(
        _piece,
        pieces,
        seed=root,
        folder=folder,
        executor=executor,
        label="Study",
        progress=progress,
    )
    if len(failures := outcome.failure_table(_PIECE)):
        notify(
            f"{len(failures)} of {len(pieces)} pieces failed, in "
            f"{listing(failures['network'].unique())}; see `failures`. The first: "
            f"{failures['reason'].iloc[0]}"
        )
    return Study(
        _scores(outcome.tables),
        pd.DataFrame(map(_describe, nets.values()), pd.Index(nets, name="network")),
        failures,
        named,
        {**hiding, "draws": settings.draws},
    )


def _piece(
    net: Network,
    name: str,
    model: Model,
    share: float,
    of_network: np.random.SeedSequence,
    options: _Options,
    *,
    seed: np.random.SeedSequence,
) -> pd.DataFrame:
    """The piece's own seed goes unused: a network's pieces share one, and so their splits."""
    score = hope(
        {name: model},
        net,
        hide_rows=share,
        seed=of_network,
        workers=options.workers,
        progress=False,
        **options.of_hope,
    )
    converged = score.refits.groupby("repeat")["converged"].all()
    is_sound = score.scores["repeat"].map(converged) | (score.scores["model"] != name)
    return score.scores.assign(converged=is_sound)


def _scores(tables: Mapping[Key, pd.DataFrame]) -> pd.DataFrame:
    columns = [*_PIECE, "repeat", *MEASURES, "converged"]
    if not tables:
        return pd.DataFrame(columns=columns)
    scores = pd.concat([table.assign(network=key[0]) for key, table in tables.items()])
    scores = scores.drop_duplicates([*_PIECE, "repeat"])[columns]  # each piece has the baselines
    places = 2 * pd.factorize(scores["network"])[0] + scores["model"].isin(BASELINES).to_numpy()
    return scores.iloc[np.argsort(places, kind="stable")].reset_index(drop=True)


def _named_networks(networks: Any) -> dict[str, Network]:
    if isinstance(networks, list | tuple):
        networks = {f"network {k}": net for k, net in enumerate(networks, 1)}
    given = networks if isinstance(networks, Mapping) else {"network": networks}
    named = {str(name): net for name, net in given.items()}
    if odd := [name for name, net in named.items() if not isinstance(net, Network)]:
        raise DataError(f"{listing(odd)} must be a Network. Read files with `ergmkit.read`.")
    if not named or len(named) < len(given):
        raise DataError("A study needs at least one network, and a different name for each.")
    return named


def _describe(net: Network) -> dict[str, float]:
    known = net.count(net.dyads) - net.count(net.unknown)
    return {
        "nodes": net.n,
        "ties": len(net.ties),
        "density": len(net.ties) / known if known else np.nan,
        "complete_respondents": len(complete_respondents(net)),
        "nonrespondents": int(nonrespondents(net).sum()),
    }
