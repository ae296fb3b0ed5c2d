"""`check_term`: whether a term's changes are those of a statistic, and its claims are true."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.authoring.preflight import within
from ergmkit.authoring.term_checks import CHECKS
from ergmkit.authoring.trial import (
    Case,
    Check,
    Fault,
    Subject,
    first_failure,
    observed_case,
    random_cases,
)
from ergmkit.errors import ModelError, listing
from ergmkit.model.term import BoundTerm, Term
from ergmkit.network.network import Network
from ergmkit.testing.examples import Attributes, Checkable, example_network, expand

DENSITIES = (0.15, 0.3, 0.5, 0.7, 0.95)
CHECK_NAMES = (*CHECKS, "labels", "curve")


def check_term(
    term: Checkable,
    net: Network | None = None,
    *,
    attributes: Attributes | None = None,
    skip: Collection[str] = (),
    seed: int = 0,
) -> None:
    """Raise an AssertionError, showing the smallest graph and dyad, if a term is wrong.

    Args:
        term: A term, a sum of terms, formula text, or a definition, whose `examples` are used.
        net: Try the term on this network and on graphs among its nodes. By default it is tried
            on an `example_network` of each kind that it suits.
        attributes: Further attributes for those, such as `{"grade": [7, 8, 9]}`.
        skip: Checks to leave out: scratch, tie_may_exist, state, compiled, symmetry,
            independence, node_types, recompute, order, labels or curve.
        seed: Chooses the graphs.
    """
    __tracebackhide__ = True
    if odd := set(skip) - set(CHECK_NAMES):
        raise ModelError(f"There is no check {listing(odd)}. They are {listing(CHECK_NAMES)}.")
    for example in expand(term, Term, net):
        trial_net = net or example_network(example.kind, attributes=attributes, seed=seed)
        for call in example.calls:
            if not isinstance(call, Term):
                raise ModelError(f"{call!r} is a constraint. Use check_constraint.")
            for report in _failures(call, trial_net, skip, seed):
                raise AssertionError(f"{call!r} is wrong. {report}")


def _failures(term: Term, net: Network, skip: Collection[str], seed: int) -> Iterator[str]:
    cases = [*random_cases(net, DENSITIES, seed), observed_case(net, seed)]
    checks = [check for name, check in CHECKS.items() if name not in skip]
    parts = term.bind(net)
    labels = [] if "labels" in skip else _label_checks(term, net, seed)
    for k, part in enumerate(parts):
        if part.empty is not None and np.size(part.empty) not in (1, len(part.names)):
            yield f"It has {len(part.names)} names, but {np.size(part.empty)} values in `empty`."
        if part.node_types is not None and np.shape(part.node_types) != (net.n,):
            yield "Its `node_types` must hold one code for each node."
        relabelled = [] if part.by_position else labels[k : k + 1]
        if report := first_failure(Subject(part, net), checks + relabelled, cases):
            yield report
        if "curve" not in skip:
            yield from _curve_failures(part)


def _label_checks(term: Term, net: Network, seed: int) -> list[Check]:
    """For each part of a term, a comparison with the same network in another order of nodes."""
    if any(_is_by_position(value, net) for value in within(term)):
        return []
    order = np.random.default_rng(seed).permutation(net.n)
    if net.mode is not None:  # each mode keeps its positions
        order[np.argsort(net.mode, kind="stable")] = order[np.argsort(net.mode[order], stable=True)]
    reordered, places = net.take(order), np.argsort(order)
    return [_label_check(Subject(part, reordered), places) for part in term.bind(reordered)]


def _is_by_position(argument: object, net: Network) -> bool:
    """An argument with a value for each node would have to be reordered too."""
    if isinstance(argument, list | tuple):
        return len(argument) == net.n
    shape = getattr(argument, "shape", ())
    return len(shape) > 1 or shape == (net.n,) or isinstance(argument, Network)


def _label_check(twin: Subject, places: Ints) -> Check:
    def ignores_labels(subject: Subject, case: Case) -> Fault | None:
        if subject.term.names != twin.term.names:
            return Fault("Its `names` change when the same nodes are listed in another order.")
        return subject.compare(
            case.dyads,
            subject.chain(case.ties).changes(case.dyads),
            twin.chain(places[case.ties]).changes(places[case.dyads]),
            "Its change is {}, but {} when the same nodes are listed in another order. If it is "
            "meant to depend on their positions, pass skip=['labels'].",
        )

    return ignores_labels


def _curve_failures(term: BoundTerm) -> Iterator[str]:
    if (curve := term.curve) is None or not curve.names:
        return
    shape = (len(term.names), len(curve.names))
    at: Floats = np.array(curve.start) + np.linspace(0.3, 0.6, shape[1])
    jacobian = curve.jacobian(at)
    if np.shape(jacobian) != shape or np.shape(curve.eta(at)) != shape[:1]:
        yield f"Its curve must map {shape[1]} coefficients to {shape[0]} statistics."
    steps = 1e-5 * np.eye(shape[1])
    slopes = np.column_stack([(curve.eta(at + h) - curve.eta(at - h)) / 2e-5 for h in steps])
    for row, column in np.argwhere(~np.isclose(jacobian, slopes, rtol=1e-4, atol=1e-6)):
        yield (
            f"At {at}, its curve's `jacobian` for {term.names[row]} and {curve.names[column]} is "
            f"{jacobian[row, column]:.6g}, but the slope of `eta` is {slopes[row, column]:.6g}."
        )
