"""Each case's network as a folder that every tool can read: nodes 1 to n, and their ties."""

import json
from functools import cache

import numpy as np
import pandas as pd
from cases import SCHOOL_CAPS, SCHOOL_MODEL, SHARED

import ergmkit as ek

CAP, SMALLEST_GRADE = 5, 5


def survey(name, *tables):
    return [pd.read_csv(SHARED / "surveys" / name / f"{table}.csv") for table in tables]


def among(nodes, ties):
    """These nodes, numbered from 1, and the ties between them."""
    numbers = dict(zip(nodes.id, range(1, len(nodes) + 1), strict=True))
    ties = ties[["source", "target"]].map(numbers.get).dropna().astype(int)
    return nodes.assign(id=list(numbers.values())).reset_index(drop=True), ties


def pupils(community):
    """Without those of unknown sex or grade, or of a grade that the school hardly has."""
    nodes, ties = survey(f"addhealth-{community:02}", "nodes", "edges")
    nodes = nodes.dropna(subset=["sex", "grade"]).fillna({"race": "unknown"})
    nodes = nodes[nodes.groupby("grade").id.transform("size") >= SMALLEST_GRADE]
    return among(nodes[["id", "sex", "grade", "race"]].astype({"grade": int}), ties)


def capped_school(community):
    """As in ../shared/schools: trimmed at random to the cap; who named nobody did not respond."""
    nodes, ties = pupils(community)
    ties = ties.sample(frac=1, random_state=community)
    ties = ties.groupby([ties.source, nodes.sex.to_numpy()[ties.target - 1]]).head(CAP)
    return nodes.assign(responded=nodes.id.isin(ties.source).astype(int)), ties, True


def undirected_school(community):
    nodes, ties = pupils(community)
    return nodes, pd.DataFrame(np.unique(np.sort(ties), axis=0), columns=ties.columns), False


def glasgow():
    nodes, ties, unknown = survey("glasgow-w1", "nodes", "edges", "missing")
    return *among(nodes.loc[~nodes.id.isin(unknown.source), ["id", "sex"]], ties), True


def clubs(people=2000, groups=500):
    rng, n = np.random.default_rng(1), people + groups
    nodes = pd.DataFrame({"id": np.arange(n) + 1, "mode": 1 + (np.arange(n) >= people)})
    pairs = np.unique(rng.integers([0, people], [people, n], (4 * people, 2)) + 1, axis=0)
    ties = pd.DataFrame(pairs, columns=["source", "target"])
    return nodes.assign(team=rng.choice(["blue", "green", "red"], n)), ties, False


PREPARED = {
    "community 18": lambda: capped_school(18),
    "community 78": lambda: capped_school(78),
    "undirected community 6": lambda: undirected_school(6),
    "glasgow": glasgow,
    "clubs": clubs,
}


@cache
def located(network, scratch):
    """The network's folder, in `scratch` if it must be made, and whether it is directed."""
    if network not in PREPARED:
        folder = SHARED / network
        if (meta := folder / "meta.json").exists():
            return folder, json.loads(meta.read_text())["directed"]
        return folder, "undirected" not in network
    nodes, ties, directed = PREPARED[network]()
    (folder := scratch / network).mkdir()
    nodes.to_csv(folder / "nodes.csv", index=False)
    ties.sort_values(["source", "target"]).to_csv(folder / "edges.csv", index=False)
    return folder, directed


def school_coefficients(folder):
    """Where a school's draws are taken. The yardstick reads them from the folder."""
    if not (path := folder / "theta.json").exists():
        net = ek.read(folder, nonrespondents="responded == 0")
        fit = ek.fit(ek.Model(SCHOOL_MODEL, SCHOOL_CAPS), net, seed=1, progress=False)
        path.write_text(json.dumps(fit.coef.round(2).tolist()))
    return json.loads(path.read_text())
