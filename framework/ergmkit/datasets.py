"""A synthetic school, simulated from known coefficients, for examples and for checking methods."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Ints
from ergmkit.checks import share
from ergmkit.model.model import Model
from ergmkit.network.assembly import empty_network
from ergmkit.network.bounds import DegreeBounds
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network
from ergmkit.sampling.options import Seed, seed_sequence, whole_number
from ergmkit.sampling.simulation import PROPOSALS_PER_ROW, simulate

__all__ = ["school", "school_coefficients", "school_model"]

_FEWEST_PUPILS = 12
_SWEEPS = 150
_GRADES = (9, 10, 11, 12)
_RACES = {"white": 0.5, "black": 0.25, "hispanic": 0.15, "asian": 0.1}
_SUBJECTS = ("english", "maths")
_CLUBS = ("art", "band", "chess", "choir", "debate", "drama", "newspaper", "science")
_TEAMS = ("baseball", "basketball", "football", "soccer", "swimming", "track")


def school_model() -> Model:
    """The model from which `school` is simulated."""
    return Model(
        "edges + mutual + absdiffcat('grade') + nodemix('sex') + nodematch('race')"
        " + nodematch('classes') + nodematch('clubs') + nodematch('teams')"
        " + gwesp(0.25, fixed=TRUE)",
        constraints="bd(by='sex', maxout=5)",
    )


def school_coefficients(n: int = 200) -> pd.Series:
    """The true coefficients of a school of `n`. Two follow n, so that pupils name about five."""
    growth = math.log((whole_number(n, "n", _FEWEST_PUPILS) + 25) / 225)
    coefficients = {
        "edges": round(-3.9 - 0.87 * growth, 2),
        "mutual": round(2.4 + growth, 2),
        "absdiff.grade.1": -0.8,
        "absdiff.grade.2": -1.3,
        "absdiff.grade.3": -1.6,
        "mix.sex.M.F": -0.6,
        "mix.sex.F.M": -0.6,
        "mix.sex.M.M": -0.1,
        "nodematch.race": 0.4,
        "nodematch.classes": 0.5,
        "nodematch.clubs": 0.5,
        "nodematch.teams": 0.6,
        "gwesp.OTP.fixed.0.25": 0.8,
    }
    return pd.Series(coefficients, name="true")


def school(
    n: int = 200,
    *,
    seed: Seed = 0,
    nonresponse: float = 0.15,
    unidentified: float = 0.0,
    off_roster: float = 0.0,
    complete: bool = False,
) -> Network:
    """Friendships among pupils who could name five friends of each sex, as a survey found them.

    Pupils have ids from 1, a `sex`, `grade` and `race`, sets of `classes`, `clubs` and `teams`,
    and the flags `responded` and `on_roster`.

    Args:
        n: How many pupils.
        seed: Fixes the pupils and their friendships, whatever the other arguments are.
        nonresponse: The share of pupils whose whole row is unknown.
        unidentified: The chance that a nomination of someone on the roster shows only their sex.
        off_roster: The share of pupils left off the roster. Nominations of them show only that
            fact and their sex.
        complete: Return the true network, with nothing unknown.
    """
    n = whole_number(n, "n", _FEWEST_PUPILS)
    nonresponse, off_roster = share(nonresponse, "nonresponse"), share(off_roster, "off_roster")
    unidentified = share(unidentified, "unidentified")
    of_pupils, of_ties, of_survey = seed_sequence(seed).spawn(3)
    rng = np.random.default_rng(of_survey)
    pupils = _pupils(n, np.random.default_rng(of_pupils)).assign(
        responded=rng.permutation(n) >= round(nonresponse * n),
        on_roster=rng.permutation(n) >= round(off_roster * n),
    )
    truth = simulate(
        school_model(),
        empty_network(pupils, directed=True),
        school_coefficients(n),
        seed=of_ties,
        burnin=_SWEEPS * PROPOSALS_PER_ROW * n,
        interval=1,
        progress=False,
    ).network(0)
    return truth if complete else _surveyed(truth, unidentified, rng)


def _pupils(n: int, rng: np.random.Generator) -> pd.DataFrame:
    place = rng.permutation(n)  # deals every grade and sex its share, however small the school
    grade = np.array(_GRADES)[place % len(_GRADES)]
    rooms = rng.integers(max(3, n // 100), size=(n, len(_SUBJECTS))) + 1
    columns = {
        "sex": np.array(["F", "M"])[place // len(_GRADES) % 2],
        "grade": grade,
        "race": rng.choice(list(_RACES), n, p=list(_RACES.values())),
        "classes": [
            frozenset(f"{name} {year}.{room}" for name, room in zip(_SUBJECTS, own, strict=True))
            for year, own in zip(grade.tolist(), rooms.tolist(), strict=True)
        ],
        "clubs": _memberships(_CLUBS, n, rng),
        "teams": _memberships(_TEAMS, n, rng),
    }
    return pd.DataFrame(columns, pd.Index(np.arange(1, n + 1), name="id"))


def _memberships(names: tuple[str, ...], n: int, rng: np.random.Generator) -> list[frozenset[str]]:
    joined = (rng.random((n, len(names))) < 0.13).tolist()
    return [frozenset(name for name, has in zip(names, row, strict=True) if has) for row in joined]


def _surveyed(truth: Network, unidentified: float, rng: np.random.Generator) -> Network:
    """Hide the non-respondents' rows, and reduce lost nominations to counts by group."""
    responded, listed = (truth.nodes[name].to_numpy() for name in ("responded", "on_roster"))
    net = truth.hiding(DyadSet.block(~responded))
    tails, heads = net.ties.T
    lost = ~listed[heads] | (rng.random(len(heads)) < unidentified)
    if not lost.any():
        return net
    group: Ints = (truth.nodes["sex"] == "M").to_numpy() + 2 * ~listed
    members: Bools = group[:, None] == np.arange(4)
    counts = np.zeros(members.shape, np.int32)
    np.add.at(counts, (tails[lost], group[heads[lost]]), 1)
    scope = DyadSet.none(net.n)
    for g in range(4):
        scope |= DyadSet.block(counts[:, g] > 0, members[:, g])
    scope -= DyadSet.from_pairs(net.n, net.ties[~lost])
    labels = ("girls on the roster", "boys on the roster", "off-roster girls", "off-roster boys")
    bounds = DegreeBounds(members, labels, counts, counts, scope=scope)
    return replace(net.hiding(scope), counts=(bounds,))
