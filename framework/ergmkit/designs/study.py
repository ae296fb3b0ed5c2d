"""What each design does to a model's estimates, found by simulation."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.batch.runner import keyed_seed, run_pieces
from ergmkit.batch.store import lasting_seed
from ergmkit.designs.base import Design
from ergmkit.designs.study_result import ESTIMATORS, BiasStudy
from ergmkit.errors import EstimationError, ModelError, listing
from ergmkit.model.binding import Coefficients, bind
from ergmkit.model.model import Model, ModelLike
from ergmkit.network.network import Network
from ergmkit.sampling.options import Seed, whole_number, worker_count
from ergmkit.sampling.simulation import simulate

_KEYS = ["design", "estimator", "replicate"]


def bias_study(
    model: ModelLike,
    net: Network,
    coef: Coefficients,
    designs: Design | Iterable[Design] | Mapping[str, Design],
    replicates: int = 100,
    *,
    seed: Seed = None,
    executor: Executor | None = None,
    folder: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **options: Any,
) -> BiasStudy:
    """Simulate networks, sample each by every design, and fit both naively and correctly.

    Args:
        model: The true model, which is also the one that is fitted.
        net: The population's nodes. Its ties are only where the simulation starts.
        coef: The true coefficients.
        designs: The designs to compare, or a mapping from a label to each.
        replicates: How many networks to simulate.
        seed: Fixes the result, whatever the executor is.
        executor: Spreads the fits over processes or a cluster. By default they run in turn.
        folder: Saves each fit as it ends, so that a study can be resumed or extended.
        progress: Show a bar; by default, for slow runs that someone is watching.
        options: For each fit, such as `time_limit`.
    """
    bound, labelled = bind(model, net), _labelled(designs)
    theta, replicates = bound.coefficients(coef), whole_number(replicates, "replicates", 2)
    if bound.is_offset.any():
        options.setdefault("offset", theta[bound.is_offset])
    workers = worker_count(options.pop("workers", None if executor is None else 1))
    root, free = lasting_seed(seed, folder), ~bound.is_offset
    truth = pd.Series(theta[free], np.array(bound.coef_names)[free].tolist(), name="true")
    world = _World(
        bound.model, net.with_ties(net.ties), theta, tuple(truth.index), options, workers
    )
    outcome = run_pieces(
        _fit_once,
        {
            (label, estimator, k): (world, design, estimator, keyed_seed(root, (k,)))
            for k in range(replicates)
            for label, design in labelled.items()
            for estimator in ESTIMATORS
        },
        seed=root,
        folder=folder,
        executor=executor,
        label="Bias study",
        progress=progress,
    )
    if not outcome.tables:
        reasons = listing(dict.fromkeys(outcome.failures.values()), 2)
        raise EstimationError(f"No fit of the study succeeded. {reasons}")
    estimates = pd.concat(outcome.tables, names=[*_KEYS, None]).reset_index(_KEYS)
    failures = outcome.failure_table(_KEYS)
    return BiasStudy(truth, tuple(labelled), replicates, estimates.reset_index(drop=True), failures)


@dataclass(frozen=True, eq=False)
class _World:
    model: Model
    net: Network
    theta: Floats
    names: tuple[str, ...]
    options: Mapping[str, Any]
    workers: int = field(compare=False)  # saved fits hold for any number

    @cached_property
    def _latest(self) -> dict[tuple[int, ...], Network]:
        return {}

    def network(self, seed: np.random.SeedSequence) -> Network:
        """Each piece can simulate its replicate's network, so none waits for another."""
        if (net := self._latest.get(seed.spawn_key)) is None:
            net = simulate(
                self.model, self.net, self.theta, seed=seed, workers=self.workers, progress=False
            ).network(0)
            self._latest.clear()
            self._latest[seed.spawn_key] = net
        return net


def _fit_once(
    world: _World,
    design: Design,
    estimator: str,
    data_seed: np.random.SeedSequence,
    *,
    seed: np.random.SeedSequence,
) -> pd.DataFrame:
    of_ties, of_sample = (keyed_seed(data_seed, (part,)) for part in ("ties", "sample"))
    sample = design.draw(world.network(of_ties), of_sample)
    fitter = sample.fit_naively if estimator == "naive" else sample.estimate
    fit = fitter(world.model, seed=seed, workers=world.workers, progress=False, **world.options)
    if not fit.converged:
        raise EstimationError(" ".join(["The fit did not converge.", *fit.notes]))
    table = pd.DataFrame({"estimate": fit.coef, "se": fit.se})
    kept: pd.DataFrame = table[table.index.isin(world.names) & np.isfinite(table["estimate"])]
    return kept.rename_axis("coefficient").reset_index()


def _labelled(designs: Design | Iterable[Design] | Mapping[str, Design]) -> dict[str, Design]:
    if isinstance(designs, Mapping):
        labelled = {str(label): design for label, design in designs.items()}
    else:
        several = designs if isinstance(designs, Iterable) else [designs]
        labelled = {repr(design): design for design in several}
    if not labelled or not all(isinstance(design, Design) for design in labelled.values()):
        raise ModelError(
            f"`designs` must be designs, such as [Egocentric(size=200)], not {designs!r}."
        )
    return labelled
