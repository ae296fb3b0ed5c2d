"""Sets of dyads against dense matrices."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ergmkit.network.bounds import DegreeBounds
from ergmkit.network.dyads import DyadSet

N = 6
OFF_DIAGONAL = ~np.eye(N, dtype=bool)
masks = st.lists(st.booleans(), min_size=N, max_size=N).map(np.array)
nodes = st.integers(0, N - 1)


def of_pairs(pairs, symmetric):
    dense = np.zeros((N, N), bool)
    for i, j in pairs:
        dense[i, j] = True
    return DyadSet.from_pairs(N, pairs, symmetric=symmetric), dense | (dense.T & symmetric)


def of_rows(kinds, heads):
    dense = np.array([np.zeros(N, bool), *heads])[np.add(kinds, 1)]
    return DyadSet.from_rows(kinds, [np.flatnonzero(row) for row in heads]), dense


def combined(parts):
    return st.one_of(
        parts.map(lambda a: (~a[0], ~a[1])),
        parts.map(lambda a: (a[0].transposed(), a[1].T)),
        st.builds(lambda a, b: (a[0] & b[0], a[1] & b[1]), parts, parts),
        st.builds(lambda a, b: (a[0] | b[0], a[1] | b[1]), parts, parts),
        st.builds(lambda a, b: (a[0] - b[0], a[1] & ~b[1]), parts, parts),
    )


sets = st.recursive(
    st.builds(of_pairs, st.lists(st.tuples(nodes, nodes), max_size=8), st.booleans())
    | st.builds(
        of_rows, st.lists(st.integers(-1, 1), min_size=N, max_size=N), st.tuples(masks, masks)
    )
    | st.builds(lambda a, b: (DyadSet.block(a, b), np.outer(a, b)), masks, masks)
    | masks.map(lambda a: (DyadSet.block(a), np.outer(a, np.ones(N, bool)))),
    combined,
    max_leaves=5,
).map(lambda both: (both[0], both[1] & OFF_DIAGONAL))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(sets, masks, st.lists(nodes, unique=True, min_size=1))
def test_a_set_agrees_with_its_matrix(both, among, order):
    dyads, dense = both
    assert (dyads.contains(*np.indices((N, N))) == dense).all()
    assert dyads.pairs().tolist() == np.argwhere(dense).tolist()
    assert len(dyads) == dense.sum()
    assert (dyads.row_sizes(among) == (dense & among).sum(axis=1)).all()
    part = dyads.take(np.array(order))
    assert part.pairs().tolist() == np.argwhere(dense[np.ix_(order, order)]).tolist()
    limits = np.zeros((N, 1), int)
    incoming = DegreeBounds(among[:, None], ("group",), limits, limits, "in")
    assert (incoming.room(dyads)[:, 0] == (dense.T & among).sum(axis=1)).all()


def test_samples_are_uniform_over_full_and_sparse_rows():
    dyads = DyadSet.block(np.arange(40) == 0) | DyadSet.from_pairs(40, [(1, 2), (5, 3)])
    pairs, times = np.unique(
        dyads.sample(41_000, np.random.default_rng(1)), axis=0, return_counts=True
    )
    assert pairs.tolist() == dyads.pairs().tolist()
    assert abs(times - 1000).max() < 4.5 * 1000**0.5
