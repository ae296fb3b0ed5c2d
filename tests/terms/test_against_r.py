"""Other networks and arguments than the recorded ones, against a running R."""

import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek

SCRIPT = """
for (name in c("ergm", "jsonlite")) if (!requireNamespace(name, quietly=TRUE)) quit(status=77)
suppressMessages(library(ergm))
invisible(Sys.setlocale("LC_COLLATE", "C"))
results <- lapply(jsonlite::read_json("jobs.json", simplifyVector=TRUE), function(job) {
  net <- network.initialize(nrow(job$nodes), directed=job$directed,
                            bipartite=if (job$first_mode) job$first_mode else FALSE)
  net <- add.edges(net, job$ties[, 1], job$ties[, 2])
  for (name in names(job$nodes)) set.vertex.attribute(net, name, job$nodes[[name]])
  distance <- job$distance; near <- job$near
  lapply(job$formulas, function(text) {
    found <- summary(as.formula(paste("net ~", text)), term.options=list(cache.sp=FALSE))
    list(names=I(names(found)), values=I(unname(found)))
  })
})
jsonlite::write_json(results, "results.json", digits=NA)
"""

ANY = """
nodecov(~score^2) + nodecov(~cbind(a=score, b=rank)) + nodefactor(~rank > 3) + density + meandeg
nodefactor("rank", levels=I(c(10, 2))) + nodefactor(c("rank", "flag"), levels=-(2:3))
nodefactor("team", base=0) + nodefactor("team", base=2, levels=-1)
nodefactor("team", levels=-LARGEST) + nodefactor("flag", levels=SMALLEST)
nodematch(c("flag", "rank"), TRUE) + nodematch("rank", levels=c("7", "10")) + nodematch(~score > 0)
nodemix("rank", levels2=-(2:4)) + nodemix("flag", base=2) + nodemix("team", levels2=cbind(1:2, 2:3))
nodemix("flag", levels2=matrix(c("b", "", "", "a"), 2))
mm(team ~ rank) + mm(. ~ team, levels2=TRUE) + mm(flag ~ team, levels=TRUE ~ -1) + mm(~rank > 3)
absdiff("rank", 3) + absdiff("score", 0) + absdiffcat("score", levels=-(1:20))
absdiffcat("rank", 2)
smalldiff("score", 1.01) + diff("score", 3) + diff("rank", 0, "h-t", "negonly")
nodecovrange("rank") + nodefactordistinct("rank") + nodefactordistinct("team", -1)
isolates + twopath + threetrail + cycle(4:5) + triadcensus(TRUE) + balance
gwdsp(1.7, TRUE) + gwnsp(1e-4, TRUE) + gwesp(1 / 3, TRUE) + dsp(c(2, 0)) + nsp(0:1) + esp(0:1)
"""
ONE_MODE = """
triangle("flag", TRUE) + triangle("team", levels=-1) + transitiveties("flag") + cyclicalties
edgecov(distance) + edgecov(distance, "km") + localtriangle(near)
attrcov("flag", matrix(c(1, 2.5, 2.5, -3), 2)) + nodemix("rank", levels=c(4, 1, 2))
gwesp + gwdsp(type="OSP") + gwnsp(type="ITP")
"""
FORMULAS = {
    "undirected": ANY + ONE_MODE + """
degree(c(0, 4, 2), "flag") + degree(0:2, "flag", TRUE) + degrange(0:2, 5, "rank", levels=2:3)
kstar(c(4, 2), "flag") + gwdegree(2, TRUE, "flag") + gwdegree + altkstar(0.8, TRUE) + degree1.5
concurrent("rank") + concurrentties("flag") + isolatededges + opentriad + degcor + dyadcov(distance)
sociality(nodes=-(2:5)) + sociality("flag", nodes=I(c(7, 3))) + tripercent("flag", TRUE)
""",
    "directed": ANY + ONE_MODE + """
mutual("flag", diff=TRUE) + mutual(by="rank", levels=c(3, 1)) + asymmetric("flag", TRUE)
idegree(0:3, "flag") + odegree(0:2, "flag", TRUE) + idegrange(1, c(3, Inf))
odegrange(0, 2, "team")
istar(2:3, "flag") + ostar(4) + gwidegree + gwodegree(2, TRUE, "flag") + idegree1.5 + m2star
ttriple("flag") + ctriple("flag", TRUE) + simmelian + nearsimmelian + simmelianties
cycle(2:5) + cycle(3:5, TRUE) + threetrail(levels=c("LRL", "RRL")) + sender(base=0)
receiver(nodes=3:1)
gwesp(0.7, TRUE, type="RTP") + gwdsp(0.7, TRUE, type="ISP") + nsp(0:2, "RTP") + dsp(0:2, "RTP")
nodeicovrange("rank") + nodeocovrange("score") + nodeifactordistinct("rank", -1)
""",
    "bipartite": ANY + """
b1cov(c("rank", "score")) + b2cov(~score^2) + b1factor("rank") + b2factor(c("team", "flag"))
b1degree(0:2, "flag") + b2degrange(0, 2, "flag", TRUE) + b1mindegree(0:2) + b2concurrent("flag")
b1star(2:3, "flag") + b2starmix(2, "rank") + b1starmix(1, "flag", base=2) + b1sociality(-2)
b1twostar("flag", "rank") + b2twostar("flag", "team", levels2=-(1:3)) + b2twostar("team", base=2)
b1nodematch("flag", TRUE, byb2attr="team") + b2nodematch("flag", alpha=0)
b1nodematch("flag", beta=0)
b1nodematch("flag", TRUE, alpha=0.3, byb2attr="flag")
b2nodematch("flag", beta=0.3, byb1attr="team")
gwb1degree + gwb2degree(1.5, TRUE) + gwb1dsp + gwb2dsp(2, TRUE) + b2dsp(0:2) + coincidence(-(1:9))
b1covrange("rank") + b2factordistinct("rank") + b2sociality(c(3, 1))
degree(0:3) + kstar(2:3) + degcor
""",
}  # fmt: skip
NETWORKS = [(kind, 23, density, 5) for kind in FORMULAS for density in (0.12, 0.4)]


def formulas(kind):
    return [line for line in FORMULAS[kind].splitlines() if line]


@pytest.fixture(scope="module")
def from_r(random_network, tmp_path_factory):
    if not shutil.which("Rscript"):
        pytest.skip("needs Rscript")
    jobs = {}
    for case in NETWORKS:
        net = random_network(*case)
        jobs[str(case)] = {
            "nodes": json.loads(net.nodes.to_json(orient="records")),
            "ties": (net.ties + 1).tolist(),
            "directed": net.directed,
            "first_mode": int((net.mode == 0).sum()) if net.is_bipartite else 0,
            "formulas": formulas(case[0]),
        } | {name: cells.tolist() for name, cells in net.covariates.items()}
    folder = tmp_path_factory.mktemp("r")
    (folder / "jobs.json").write_text(json.dumps(jobs))
    (folder / "run.R").write_text(SCRIPT)
    run = subprocess.run(["Rscript", "run.R"], cwd=folder, capture_output=True, text=True)
    if run.returncode == 77:
        pytest.skip("needs R's ergm and jsonlite")
    assert run.returncode == 0, run.stderr
    return json.loads((folder / "results.json").read_text())


@pytest.mark.parametrize("case", NETWORKS, ids=str)
def test_names_and_values(case, from_r, random_network):
    net, wrong = random_network(*case), []
    for text, expected in zip(formulas(case[0]), from_r[str(case)], strict=True):
        found = ek.statistics(ek.Model(text, variables=net.covariates), net)
        if list(found.index) != expected["names"]:
            wrong.append((text, list(found.index), expected["names"]))
        elif not (close := np.isclose(found, expected["values"], rtol=1e-6)).all():
            wrong.append(pd.DataFrame({"ergmkit": found, "R": expected["values"]})[~close])
    assert not wrong, "\n".join(map(str, wrong))
