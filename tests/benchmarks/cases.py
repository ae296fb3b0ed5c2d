"""What the benchmark measures."""

import json
from dataclasses import dataclass, field
from pathlib import Path

SHARED = Path(__file__).resolve().parents[3] / "shared"
SCHOOL_MODEL = (
    "edges + mutual + absdiffcat('grade') + nodemix('sex') + nodematch('race')"
    " + gwesp(0.25, fixed=TRUE)"
)
BOTH = ("ergmx", "R")


@dataclass(frozen=True)
class Case:
    """`options` holds, for each tool or for "all", further fields of its job."""

    group: str
    name: str
    folder: str
    task: str
    formula: str
    peers: tuple = BOTH
    seeds: int = 3
    peer_seeds: int = 3
    options: dict = field(default_factory=dict)

    def job(self, tool, seed):
        fields = {"folder": self.folder, "task": self.task, "formula": self.formula, "seed": seed}
        return fields | self.options.get("all", {}) | self.options.get(tool, {})


def schools():
    # Draws are close enough together that thinning costs no tool any efficiency.
    for number, pupils, peer_draws in (
        (2, 109, 9000),
        (72, 358, 6000),
        (32, 868, 4500),
        (50, 2557, 2500),
    ):
        folder, name = f"schools/addhealth-{number:02}", f"{pupils:,} pupils"
        coef = json.loads((SHARED / folder / "theta.json").read_text())
        options = {
            "all": {"capped": True, "coef": coef, "draws": peer_draws, "interval": 40 * pupils},
            "ergmkit": {"draws": 2 * peer_draws // 3, "interval": 8 * pupils},
            "R": {"draws": peer_draws // 2},
            "yardstick": {"draws": 2 * peer_draws // 3, "interval": 8},
        }
        peers = ("ergmx", "R", "yardstick") if pupils < 500 else ("ergmx", "yardstick")
        yield Case("draws", name, folder, "sample", SCHOOL_MODEL, peers, 3, 1, options)
        peers = ("ergmx", "R", "yardstick") if pupils < 200 else ("ergmx", "yardstick")
        options = {"all": {"capped": True}}
        yield Case("school fits", name, folder, "fit", SCHOOL_MODEL, peers, 3, 1, options)


MESA, MAGNOLIA, DIXON = (f"reference/data/faux.{n}.high" for n in ("mesa", "magnolia", "dixon"))
LAZEGA, BIPARTITE = "surveys/lazega-partners-undirected", "reference/data/random_bipartite"
TEENS = (
    "edges + nodematch('Grade') + nodematch('Race') + nodematch('Sex') + gwesp(0.25, fixed=TRUE)"
)
LAWYERS = (
    "edges + nodecov('seniority') + nodecov('corporate') + nodematch('practice')"
    " + nodematch('sex') + nodematch('office') + "
)
ORDINARY = {
    "faux.mesa.high": (MESA, TEENS),
    "faux.magnolia.high": (MAGNOLIA, TEENS),
    "faux.dixon.high": (
        DIXON,
        "edges + mutual + absdiff('grade') + nodematch('race') + gwesp(0.1, fixed=TRUE)",
    ),
    "Lazega": (LAZEGA, LAWYERS + "gwesp(0.75, fixed=TRUE)"),
    "bipartite": (BIPARTITE, "edges + b1cov('score') + b1star(2) + gwb2degree(0.5, fixed=TRUE)"),
    "Lazega, curved": (LAZEGA, LAWYERS + "gwesp(0.75, fixed=FALSE)"),
}
FAMILIES = {
    "attributes": (
        MAGNOLIA,
        "nodematch('Grade') + nodemix('Race') + nodefactor('Sex') + absdiff('Grade')",
    ),
    "degrees": (MAGNOLIA, "degree(0:5) + kstar(2:3) + gwdegree(0.5, fixed=TRUE)"),
    "shared partners": (DIXON, "gwesp(0.5, fixed=TRUE) + gwdsp(0.5, fixed=TRUE) + esp(0:3)"),
    "triads": (DIXON, "mutual + ttriple + ctriple + triadcensus"),
    "cycles": (DIXON, "cycle(3:4)"),
}
LARGE_FAMILIES = {
    "attributes": "nodematch('grade') + nodemix('race') + nodefactor('sex') + absdiff('grade')",
    "degrees": "idegree(0:5) + ostar(2:3) + gwidegree(0.5, fixed=TRUE)",
    **{name: FAMILIES[name][1] for name in ("shared partners", "triads", "cycles")},
}


def all_cases():
    yield from schools()
    for name, (folder, formula) in ORDINARY.items():
        yield Case("fits", name, folder, "fit", formula, peer_seeds=2)
        yield Case("fits with log-likelihood", name, folder, "loglik", formula, peer_seeds=1)
    for name, (folder, formula) in FAMILIES.items():
        yield Case("statistics", name, folder, "statistics", formula, seeds=1, peer_seeds=1)
    for name, formula in LARGE_FAMILIES.items():
        name, folder = f"{name}, 2,557 pupils", "schools/addhealth-50"
        yield Case("statistics", name, folder, "statistics", formula, seeds=1, peer_seeds=1)
    for name in ("faux.magnolia.high", "faux.dixon.high"):
        folder, formula = ORDINARY[name]
        for task, peers in (("mple", BOTH), ("gof", ("ergmx",)), ("probabilities", BOTH)):
            yield Case(task, name, folder, task, formula, peers, seeds=1, peer_seeds=1)
