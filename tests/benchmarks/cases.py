"""What the benchmark measures."""

from dataclasses import dataclass, field
from pathlib import Path

SHARED = Path(__file__).resolve().parents[3] / "shared"
SCHOOL_MODEL = (
    "edges + mutual + absdiffcat('grade') + nodemix('sex') + nodematch('race')"
    " + gwesp(0.25, fixed=TRUE)"
)
SCHOOL_CAPS = "bd(by='sex', maxout=5)"
BOTH = ("ergmx", "R")


@dataclass(frozen=True)
class Case:
    """One row of a table.

    Attributes:
        network: A folder of ../shared, or the name of one in networks.py.
        seconds: A tool runs further seeds while they fit into this much CPU time.
        seeds: How many ergmkit runs in any case.
        options: For each tool, or for "all", further fields of its job.
    """

    group: str
    name: str
    network: str
    task: str
    formula: str
    peers: tuple = BOTH
    seconds: float = 0.4
    seeds: int = 1
    options: dict = field(default_factory=dict)


def school_draws(group, network, pupils, draws):
    """`draws` says how many each peer takes. There are 5 to 25 to an effective one."""
    options = {tool: {"draws": count} for tool, count in draws.items()}
    options["all"] = {"capped": True, "interval": 40 * pupils}
    options["ergmkit"] = {"draws": 12_000 if pupils < 500 else 7000}
    options["yardstick"]["interval"] = 8  # sweeps
    name = f"{pupils:,} pupils"
    return Case(group, name, network, "sample", SCHOOL_MODEL, (*draws,), 0, 3, options)


def school_fit(group, name, network, peers=("ergmx", "yardstick"), formula=SCHOOL_MODEL):
    return Case(group, name, network, "fit", formula, peers, 6, 3, {"all": {"capped": True}})


def schools():
    for number, pupils, draws in (
        (2, 109, {"ergmx": 12_000, "R": 10_000, "yardstick": 12_000}),
        (72, 358, {"ergmx": 16_000, "R": 2500, "yardstick": 12_000}),
        (32, 868, {"ergmx": 14_000, "yardstick": 10_000}),
        (50, 2557, {"ergmx": 4500, "yardstick": 4000}),
    ):
        network = f"schools/addhealth-{number:02}"
        yield school_draws("Effective draws", network, pupils, draws)
        peers = ("ergmx", "R", "yardstick") if pupils < 200 else ("ergmx", "yardstick")
        yield school_fit("School fits", f"{pupils:,} pupils", network, peers)


MESA, MAGNOLIA, DIXON = (f"reference/data/faux.{n}.high" for n in ("mesa", "magnolia", "dixon"))
LAZEGA, BIPARTITE = "surveys/lazega-partners-undirected", "reference/data/random_bipartite"
LARGE_SCHOOL = "schools/addhealth-50"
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


def ordinary():
    for group, task in (("Fits", "fit"), ("Fits with the log-likelihood", "loglik")):
        for name, (network, formula) in ORDINARY.items():
            yield Case(group, name, network, task, formula, seconds=10, seeds=3)


DIRECTED_FAMILIES = {
    "counts of ties": "edges + mutual + asymmetric + density + meandeg",
    "attributes": "nodematch('grade') + nodemix('race') + nodefactor('sex') + absdiff('grade')",
    "node covariates": "nodeicov('grade') + nodeocov('grade') + diff('grade') + receiver",
    "dyadic covariates": "edgecov('nearness')",
    "degrees": "idegree(0:5) + ostar(2:3) + gwidegree(0.5, fixed=TRUE)",
    "shared partners": "gwesp(0.5, fixed=TRUE) + gwdsp(0.5, fixed=TRUE) + esp(0:3)",
    "triads": "mutual + ttriple + ctriple + triadcensus",
    "closed ties": "transitiveties + cyclicalties + simmelian + simmelianties",
    "paths": "twopath + threetrail",
    "cycles": "cycle(3:4)",
    "operators": "F(~ttriple, ~nodematch('sex')) + nodematch('race'):absdiff('grade')",
}
TWO_MODE_FAMILY = "b1star(2) + b2degree(1:3) + b1nodematch('team') + gwb1dsp(0.5, fixed=TRUE)"
FAMILIES = {
    **{name: (DIXON, formula) for name, formula in DIRECTED_FAMILIES.items()},
    "assortativity": (MAGNOLIA, "degcor + degcrossprod"),
    "bipartite": (BIPARTITE, TWO_MODE_FAMILY),
    **{f"{name}, 2,557 pupils": (LARGE_SCHOOL, f) for name, f in DIRECTED_FAMILIES.items()},
    "bipartite, 2,500 nodes": ("clubs", TWO_MODE_FAMILY),
}


def other_work():
    for name, (network, formula) in FAMILIES.items():
        yield Case("Statistics", name, network, "statistics", formula)
    for group, task in (("MPLE", "mple"), ("Tie probabilities", "probabilities")):
        for name in ("Lazega", "faux.mesa.high", "faux.dixon.high", "faux.magnolia.high"):
            yield Case(group, name, ORDINARY[name][0], task, ORDINARY[name][1])
    for name in ("faux.mesa.high", "faux.magnolia.high", "faux.dixon.high"):
        network, formula = ORDINARY[name]
        peers = ("ergmx",) if network == DIXON else BOTH  # R's fit alone takes minutes
        yield Case("Goodness of fit", name, network, "gof", formula, peers, 5, 3)


def held_out():
    """Nothing is profiled or tuned on these, so they show whether the gains are general."""
    group = "Held out: effective draws"
    yield school_draws(group, "community 18", 286, {"ergmx": 14_000, "yardstick": 12_000})
    yield school_draws(group, "community 78", 427, {"ergmx": 12_000, "yardstick": 10_000})
    group = "Held out: school fits"
    yield school_fit(group, "286 pupils", "community 18")
    yield school_fit(group, "427 pupils", "community 78")
    formula = (
        "edges + mutual + nodematch('grade') + nodematch('sex') + nodeifactor('sex')"
        " + gwidegree(0.5, fixed=TRUE) + gwesp(0.5, fixed=TRUE)"
    )
    yield school_fit(group, "another model, 286 pupils", "community 18", ("ergmx",), formula)
    for name, network, formula in (
        (
            "Glasgow",
            "glasgow",
            "edges + mutual + nodematch('sex') + twopath + gwesp(0.3, fixed=TRUE)",
        ),
        (
            "Sampson",
            "reference/data/samplk3",
            "edges + mutual + nodematch('group') + transitiveties + cyclicalties",
        ),
        (
            "community 6, undirected",
            "undirected community 6",
            "edges + absdiff('grade') + nodematch('sex') + gwdegree(0.5, fixed=TRUE)"
            " + gwesp(0.5, fixed=TRUE)",
        ),
    ):
        yield Case("Held out: fits", name, network, "fit", formula, seconds=6, seeds=3)
        group = "Held out: fits with the log-likelihood"
        yield Case(group, name, network, "loglik", formula, seconds=6, seeds=3)


def all_cases():
    return [*schools(), *ordinary(), *other_work(), *held_out()]
