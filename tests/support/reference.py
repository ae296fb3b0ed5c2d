"""Loaders for the networks in the `shared` folder."""

import json

import pandas as pd

import ergmkit as ek


def reference_network(shared, name, missing=None):
    """`missing` is a CSV of unknown dyads, relative to reference/ as in fits.json."""
    folder = shared / "reference" / "data" / name
    meta = json.loads((folder / "meta.json").read_text())
    return ek.Network.from_tables(
        folder / "edges.csv",
        folder / "nodes.csv",
        directed=meta["directed"],
        bipartite="mode" if meta.get("bipartite") else None,
        missing=missing and shared / "reference" / missing,
        covariates={key: folder / file for key, file in meta.get("matrices", {}).items()},
    )


def school(shared, number):
    """A benchmark school: 2, 72, 32 or 50."""
    folder = shared / "schools" / f"addhealth-{int(number):02}"
    nodes = pd.read_csv(folder / "nodes.csv")
    absent = nodes.id[nodes.responded == 0]
    return ek.Network.from_tables(folder / "edges.csv", nodes, nonrespondents=absent)


def survey(shared, name):
    """A survey as it stands: only the dyads in its missing.csv are unknown."""
    folder = shared / "surveys" / name
    return ek.Network.from_tables(
        folder / "edges.csv",
        folder / "nodes.csv",
        directed="undirected" not in name,
        missing=folder / "missing.csv" if (folder / "missing.csv").exists() else None,
    )
