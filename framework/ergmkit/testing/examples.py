"""Small seeded networks to try terms and constraints on, and the calls to try."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ergmkit.arrays import Floats
from ergmkit.checks import require_choice
from ergmkit.errors import ModelError
from ergmkit.model.constraint import Constraints
from ergmkit.model.definition import ALL_KINDS, Call, Definition, NetworkKind, Sum, kind_of
from ergmkit.model.formula.reading import as_constraints, as_terms
from ergmkit.model.model import Model
from ergmkit.model.term import Term, Terms
from ergmkit.network.assembly import empty_network
from ergmkit.network.network import Network

Attributes = Mapping[str, Sequence[Any]]


def example_network(
    kind: NetworkKind = "directed",
    n: int = 10,
    *,
    density: float = 0.4,
    attributes: Attributes | None = None,
    seed: int = 0,
) -> Network:
    """A random network on the ids 0 to n − 1.

    Its nodes have `team` (red, green, blue), `flag` (true or false), `score` (real) and `rank`
    (1 to 5), and `mode` (1 or 2) if it is bipartite. Its covariates are `weight` (real),
    `distance` and `near` (0 or 1), both symmetric. `attributes` adds columns or replaces them; each
    list of values is repeated to fill the nodes.
    """
    require_choice(kind, ALL_KINDS, "kind")
    rng = np.random.default_rng(seed)
    mode = (np.arange(n) >= (n + 1) // 2).astype(np.int32) if kind == "bipartite" else None
    columns: dict[str, Sequence[Any]] = {
        "team": ["red", "green", "blue", "red", "blue", "green", "green", "red", "blue"],
        "flag": [True, False, False, True, True, False, False],
        "score": rng.uniform(-3, 3, n).round(2).tolist(),
        "rank": [2, 5, 1, 2, 3, 4, 1, 3, 5, 2, 4],
        **({} if mode is None else {"mode": (mode + 1).tolist()}),
        **(attributes or {}),
    }
    if empty := [name for name, values in columns.items() if not len(values)]:
        raise ModelError(f"The attribute {empty[0]!r} has no values. List at least one.")
    nodes = pd.DataFrame(
        {name: (list(values) * n)[:n] for name, values in columns.items()},
        index=pd.Index(np.arange(n), name="id"),
    )
    covariates = {
        "weight": _covariate(rng.uniform(-1, 3, (n, n)).round(2), kind != "directed"),
        "distance": _covariate(rng.uniform(-1, 3, (n, n)).round(2), True),
        "near": _covariate(rng.random((n, n)) < 0.6, True),
    }
    net = replace(empty_network(nodes, kind == "directed"), mode=mode, covariates=covariates)
    dyads = net.canonical(net.dyads.pairs())
    return net.with_ties(rng.permutation(dyads)[: round(density * len(dyads))])


def _covariate(values: ArrayLike, symmetric: bool) -> Floats:
    above, below = np.triu(values, 1).astype(float), np.tril(values, -1).astype(float)
    return np.asarray(above + (above.T if symmetric else below))


@dataclass(frozen=True, repr=False)
class Example:
    """One call on one kind of network: a case for `check_term` or `check_constraint`."""

    calls: Terms | Constraints
    kind: NetworkKind

    def __repr__(self) -> str:
        return f"{self.calls!r} on {self.kind}"


Checkable = str | Call | Sum[Any] | Definition[..., Any] | Model | Example


def examples(*definitions: Definition[..., Any]) -> list[Example]:
    """Each definition's `examples` on each kind of network that it suits, to parametrize tests."""
    return [
        example
        for definition in definitions
        for example in expand(definition, definition.call_type, None)
    ]


def expand(what: Checkable, call_type: type[Call], net: Network | None) -> list[Example]:
    """The calls that `what` stands for, on the kind of `net` or on every kind that suits them."""
    if isinstance(what, Example):
        return [what]
    found = []
    for calls in _calls(what, call_type):
        kinds = [kind for kind in ALL_KINDS if all(kind in networks for networks in _suited(calls))]
        if not kinds:
            raise ModelError(f"No kind of network suits all of {calls!r}. Check them one by one.")
        found += [Example(calls, kind) for kind in (kinds if net is None else [kind_of(net)])]
    return found


def _calls(what: Checkable, call_type: type[Call]) -> list[Terms | Constraints]:
    parse = as_terms if call_type is Term else as_constraints
    if isinstance(what, Model):
        return [what.terms if call_type is Term else what.constraints]
    if isinstance(what, Definition):
        if what.examples:
            return [parse(text, {what.name: what}) for text in what.examples]
        what = what()
    return [parse(what)]  # type: ignore[arg-type]


def _suited(calls: Terms | Constraints) -> Iterator[tuple[NetworkKind, ...]]:
    return (call.definition.networks for call in calls)
