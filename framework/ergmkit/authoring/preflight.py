"""The cheap checks that run by themselves before a custom term's first fit."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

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
from ergmkit.errors import ErgmError, PluginError
from ergmkit.model.binding import BoundModel
from ergmkit.model.definition import Call, Definition, Sum, kind_of
from ergmkit.model.formula.reading import Formula
from ergmkit.model.registry import OWN_DISTRIBUTION, distribution_of
from ergmkit.model.term import Term

_DENSITIES = (0.3, 0.6, 0.9)
_MOST_TIES = 20_000
_MOST_NODES_TO_RECOMPUTE = 300  # a full statistic may well take n³ steps

_passed: WeakKeyDictionary[Definition[..., Any], set[tuple[str, str]]] = WeakKeyDictionary()


def check_custom_terms(bound: BoundModel) -> None:
    """Refuse a term from outside ergmkit whose changes are not those of a statistic."""
    for term in bound.model.terms:
        custom = [x.definition for x in within(term) if isinstance(x, Term) and _is_custom(x)]
        if not custom:
            continue
        key = (repr(term), kind_of(bound.net))
        if not all(key in _passed.get(definition, ()) for definition in custom):
            _check(term, bound)
        for definition in custom:
            _passed.setdefault(definition, set()).add(key)


def within(value: object) -> Iterator[object]:
    """A value and, if it is a call, a formula or a collection, all that it holds at any depth."""
    yield value
    if isinstance(value, Call):
        yield from within([*value.args, *value.kwargs.values()])
    elif isinstance(value, Formula):
        with suppress(ErgmError):  # it may stand for an attribute instead
            yield from within(value.terms())
    elif isinstance(value, Sum | list | tuple):
        for item in value:
            yield from within(item)


def _is_custom(term: Term) -> bool:
    return distribution_of(term.definition.__module__ or "") != OWN_DISTRIBUTION


def _check(term: Term, bound: BoundModel) -> None:
    net = bound.net
    cases = list(random_cases(net, _DENSITIES, 0))
    if len(net.ties) <= _MOST_TIES:
        cases.append(observed_case(net, 0))
    for part in term.bind(net):
        can_recompute = part.independent or net.n <= _MOST_NODES_TO_RECOMPUTE
        checks = [check for name, check in CHECKS.items() if name != "recompute" or can_recompute]
        if bound.model.constraints:
            checks = list(map(_forgiving, checks))
        if report := first_failure(Subject(part, net), checks, cases):
            raise PluginError(f"{term!r} is wrong, so it was not fitted. {report}")


def _forgiving(check: Check) -> Check:
    """A term need not be defined on graphs that the constraints rule out, and these may be such."""

    def forgiving(subject: Subject, case: Case) -> Fault | None:
        try:
            return check(subject, case)
        except Exception:
            return None

    return forgiving
