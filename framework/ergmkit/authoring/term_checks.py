"""What every term must satisfy on every graph. Each check returns a fault, or None."""

from dataclasses import replace

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.authoring.python_kernel import PythonKernel
from ergmkit.authoring.trial import Case, Check, Fault, Subject, differs, spell
from ergmkit.core.chain import Chain
from ergmkit.core.native import ffi, lib
from ergmkit.errors import PluginError
from ergmkit.network.dyads import dyad_keys

FEW = 6  # checks that cost a call for each tie try this many ties


def leaves_scratch_clean(subject: Subject, case: Case) -> Fault | None:
    def is_dirty(chain: Chain, dyads: Ints) -> bool:
        scratch = ffi.buffer(lib.ek_chain_graph(chain.handle).scratch, subject.net.n)
        after_toggles = any(scratch[:].strip(b"\0"))
        chain.changes(dyads)
        return after_toggles or any(scratch[:].strip(b"\0"))

    if not is_dirty(subject.chain(case.ties), case.dyads):
        return None
    dyad = next((d for d in case.dyads if is_dirty(subject.chain(case.ties), d)), None)
    return Fault("It leaves marks in `graph->scratch`. Set them back to zero.", dyad)


def forgets_its_history(subject: Subject, case: Case) -> Fault | None:
    """A chain that took detours, beside a chain on another graph, agrees with a fresh copy."""
    expected = subject.chain(case.ties).changes(case.dyads)
    wandered = subject.chain(case.dyads[::2])
    wandered.toggle(np.vstack([case.ties[::-1], case.dyads[::3], case.dyads[::2], case.dyads[::3]]))
    if fault := subject.compare(
        case.dyads,
        wandered.changes(case.dyads),
        expected,
        "Its change is {} after other ties came and went, but {} on a copy of the same graph. "
        "Its state must follow every toggle, and the order of neighbours must not matter.",
    ):
        return fault
    subject.chain(case.dyads[1::2])
    return subject.compare(
        case.dyads,
        wandered.changes(case.dyads),
        expected,
        "Its change is {} once a second chain has run, but was {}. Chains must not share state.",
    )


def ignores_an_existing_tie(subject: Subject, case: Case) -> Fault | None:
    """The engine skips removing a tie before it asks a kernel that claims EK_TIE_MAY_EXIST."""
    if not ffi.cast("ek_kernel *", subject.term.kernel.address).flags & lib.EK_TIE_MAY_EXIST:
        return None
    chain, ties = subject.chain(case.ties), case.ties[: 2 * FEW]
    present = chain.changes(ties)
    absent = np.empty_like(present)
    for row, tie in enumerate(ties):
        chain.toggle(tie)
        absent[row] = chain.changes(tie)
        chain.toggle(tie)
    return subject.compare(
        ties,
        present,
        absent,
        "It claims that the tie may exist (EK_TIE_MAY_EXIST), but its change is {} with the tie "
        "in the graph and {} without. Drop the claim, or discount the tie.",
    )


def compiles_faithfully(subject: Subject, case: Case) -> Fault | None:
    """numba departs from Python in a few places, such as negative powers of integers."""
    source = subject.term.kernel.owner
    if not isinstance(source, PythonKernel) or not source.is_compiled or len(case.ties) > 100:
        return None
    plain = Subject(replace(subject.term, kernel=source.interpreted()), subject.net)
    return subject.compare(
        case.dyads,
        subject.chain(case.ties).changes(case.dyads),
        plain.chain(case.ties).changes(case.dyads),
        "Its change is {} when compiled, but {} as plain Python. Look for integers that overflow "
        "or take negative powers, and for sums of numpy's booleans; wrap these in float().",
    )


def is_symmetric(subject: Subject, case: Case) -> Fault | None:
    if subject.net.directed or subject.net.is_bipartite:
        return None
    chain = subject.chain(case.ties)
    return subject.compare(
        case.dyads,
        chain.changes(case.dyads),
        chain.changes(case.dyads[:, ::-1]),
        "Its change is {} for an undirected tie, but {} with the two nodes exchanged. Make it "
        "symmetric, or declare the term to be for directed networks.",
    )


def is_independent_if_claimed(subject: Subject, case: Case) -> Fault | None:
    if not subject.term.independent:
        return None
    return subject.compare(
        case.dyads,
        subject.chain(case.ties).changes(case.dyads),
        subject.blank.changes(case.dyads),
        "It claims to be dyad-independent, but its change is {} here and {} on the empty graph. "
        "Drop the claim.",
    )


def is_local_if_claimed(subject: Subject, case: Case) -> Fault | None:
    for dyad in case.dyads[:FEW] if subject.term.kernel.is_local else ():
        (tail, head), ties = dyad, case.ties
        close = np.append(ties[(ties == tail).any(axis=1)], tail)
        links = (ties == head).any(axis=1) & np.isin(ties, close[close != head]).any(axis=1)
        changes = subject.chain(ties[~links]).changes(dyad)
        if fault := subject.compare(
            dyad[None],
            changes,
            0 * changes,
            "Its kernel claims to be local, but its change is {}, not {}, once the head's ties to "
            "the tail and its neighbours are gone. Drop the claim.",
        ):
            return fault
    return None


def follows_its_node_types(subject: Subject, case: Case) -> Fault | None:
    if subject.term.node_types is None or not subject.term.independent:
        return None
    net, dyads = subject.net, case.dyads
    if not net.directed and not net.is_bipartite:
        dyads = np.vstack([dyads, dyads[:, ::-1]])
    types = np.unique(subject.term.node_types, return_inverse=True)[1]
    keys = dyad_keys(net.n, types[dyads])
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    changes = subject.blank.changes(dyads)
    return subject.compare(
        dyads,
        changes,
        changes[firsts[kinds]],
        "Its change is {} here, but {} for another dyad with the same `node_types`. Let the types "
        "tell these nodes apart, or give none.",
    )


def matches_recomputation(subject: Subject, case: Case) -> Fault | None:
    if subject.term.recompute is None:
        return None
    ties = case.ties
    total, summed = _total(subject, ties)
    if not differs(total, _recomputed(subject, ties), summed).any():
        return None
    if contrast := subject.contrast(subject.blank.statistics, _recomputed(subject, ties[:0])):
        wording = "It starts from {} on the empty graph, but its full statistic is {}. Set `empty`."
        return Fault(wording.format(*contrast))
    return subject.compare(
        ties[-1:],
        subject.chain(ties[:-1]).changes(ties[-1:]),
        (_recomputed(subject, ties) - _recomputed(subject, ties[:-1]))[None],
        "Its change for the last of these ties is {}, but its full statistic changes by {}.",
    ) or Fault("Its changes do not add up to its full statistic.")


def ignores_the_order_of_ties(subject: Subject, case: Case) -> Fault | None:
    ties = case.ties
    total, summed = _total(subject, ties)
    # Moving one tie to the end pins the blame on it, which matters once the graph is small.
    moved = range(len(ties) - 1) if len(ties) <= FEW else range(1)
    orders = [np.vstack([np.delete(ties, k, axis=0), ties[k]]) for k in moved]
    by_tail = subject.net.canonical(ties)
    for order in (*orders, by_tail, by_tail[::-1]):
        if contrast := subject.contrast(total, subject.chain(order).statistics, summed):
            return Fault(
                f"Its total depends on the order of the ties: {contrast[0]} in the order below, "
                f"but {contrast[1]} in the order {spell(subject.net, order)}. So it is not the "
                "change in any statistic; count all that the new tie completes or destroys.",
                order[-1],
            )
    return None


def _total(subject: Subject, ties: Ints) -> tuple[Floats, Floats]:
    """The statistics, and about the sum of the sizes of their changes."""
    chain = subject.chain(ties)
    return chain.statistics, len(ties) * np.abs(chain.changes(ties[:100])).max(axis=0, initial=0)


def _recomputed(subject: Subject, ties: Ints) -> Floats:
    assert subject.term.recompute is not None
    values = np.array(subject.term.recompute(subject.net.with_ties(ties)), float, ndmin=1)
    if values.shape != (len(names := subject.term.names),):
        raise PluginError(
            f"The full statistic of {names[0]} has {values.size} values for {len(names)} names. "
            "Return one for each."
        )
    return values


# In this order a fault meets the check that explains it best before those that it also upsets.
CHECKS: dict[str, Check] = {
    "scratch": leaves_scratch_clean,
    "tie_may_exist": ignores_an_existing_tie,
    "state": forgets_its_history,
    "compiled": compiles_faithfully,
    "symmetry": is_symmetric,
    "independence": is_independent_if_claimed,
    "locality": is_local_if_claimed,
    "node_types": follows_its_node_types,
    "recompute": matches_recomputation,
    "order": ignores_the_order_of_ties,
}
