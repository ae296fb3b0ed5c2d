"""Comparing networks, and drawing awkward ones."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import ergmkit as ek


def pairs_by_id(net, pairs):
    return {(net.ids[i], net.ids[j]) for i, j in pairs}


def ties_of(net):
    return pairs_by_id(net, net.ties)


def unknown_of(net):
    return pairs_by_id(net, net.unknown.pairs())


def summary(net):
    """All that a network holds, as plain values that compare equal."""
    attributes = {
        name: [None if pd.isna(cell) else cell for cell in column]
        for name, column in net.nodes.items()
    }
    counts = [
        (b.labels, b.groups.tolist(), b.low.tolist(), b.high.tolist(), b.scope.pairs().tolist())
        for b in net.counts
    ]
    return {
        "ids": net.ids.tolist(),
        "attributes": list(attributes.items()),
        "levels": [list(c.cat.categories) for _, c in net.nodes.select_dtypes("category").items()],
        "directed": net.directed,
        "ties": net.ties.tolist(),
        "unknown": net.unknown.pairs().tolist(),
        "counts": counts,
        "mode": None if net.mode is None else net.mode.tolist(),
        "covariates": {name: matrix.tolist() for name, matrix in net.covariates.items()},
    }


WORDS = [
    *("Ada", "ada", "Zoë", "李", "007", "7", "1.5", "NA", "TRUE", "None", "Total", "id", "source"),
    *("=1+1", "-x", "@a", "'=b", "a,b", "a;b", 'say "hi"', "<&>", "# one", "two words", "DATA:"),
]
CELLS = [
    st.sampled_from(WORDS),
    st.sampled_from([*WORDS, None, "", " padded ", "two\nlines"]),
    st.integers(-5, 5),
    st.sampled_from([1, 2**60]),
    st.sampled_from([0.25, -3.0, 1e-9, 1e20, np.nan]),
    st.booleans(),
    st.sampled_from([True, False, None]),
    st.frozensets(st.sampled_from(["chess", "band", "=x"])) | st.none(),
    st.frozensets(st.sampled_from([1, 2, "a;b"])),
]


@st.composite
def networks(draw, kinds=("directed", "undirected", "bipartite")):
    kind = draw(st.sampled_from(kinds))
    labels = draw(st.sampled_from([st.integers(-1, 12), st.sampled_from(WORDS)]))
    ids = draw(st.lists(labels, min_size=1 + (kind == "bipartite"), max_size=6, unique=True))
    n, rng = len(ids), np.random.default_rng(draw(st.integers(0, 10**6)))
    nodes = pd.DataFrame({"id": ids})
    names = st.sampled_from(["sex", "name", "type", "label", "year_of birth", "=x", "2020"])
    for name in draw(st.lists(names, max_size=3, unique=True)):
        nodes[name] = draw(st.lists(draw(st.sampled_from(CELLS)), min_size=n, max_size=n))
    if draw(st.booleans()):
        nodes["rank"] = pd.Categorical(rng.choice(["low", "high"], n), ["low", "mid", "high"])
    cells = rng.choice(
        [0, 1, np.nan], (n, n), p=draw(st.sampled_from([(0.5, 0.3, 0.2), (0.6, 0.4, 0)]))
    )
    cells[rng.random(n) < 0.15] = np.nan
    np.fill_diagonal(cells, 0)
    if kind != "directed":
        cells = np.triu(cells) + np.triu(cells).T
    if kind == "bipartite":
        nodes["side"] = side = rng.permutation(np.arange(n) % 2)
        cells[side[:, None] == side] = 0
    has_room = (cells[0] == 0).sum() > 1 and kind != "bipartite"
    return ek.Network.from_adjacency(
        cells,
        nodes,
        directed=kind == "directed",
        bipartite="side" if kind == "bipartite" else None,
        unidentified=[(ids[0], 1)] if has_room and draw(st.booleans()) else None,
        covariates={"km": rng.random((n, n))} if draw(st.booleans()) else None,
    )
