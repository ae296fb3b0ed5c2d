"""What a tool's runs of one case amount to, and the tables of those figures."""

import math
from dataclasses import dataclass, field

import numpy as np

from ergmkit.sampling.autocorrelation import effective_sizes

BURN_IN = 0.04  # of a chain: about ten times its autocorrelation time, or more
SEEDS_FOR_A_SPREAD = 4
LEGENDS = {
    "sample": "Effective draws of the slowest statistic per CPU second, ± its standard error.",
    "fit": "The error is the root mean square Monte Carlo error of the coefficients, in standard "
    "errors: their spread over seeds, or (†) one run's distance from the mean of ergmkit's.",
    "loglik": "The error is the one that the package states for its log-likelihood, with the "
    f"spread over seeds in brackets if there are at least {SEEDS_FOR_A_SPREAD}.",
    "gof": "The effective size is that of the slowest model statistic in 100 draws.",
}


@dataclass
class Result:
    """`runs` has a record for each seed. Without any, it was `stopped_after` seconds, or failed."""

    runs: list = field(default_factory=list)
    stopped_after: float = 0
    error: str = ""
    effective: float = 0

    def count_effective_draws(self, task):
        """Replace the draws by what they are worth. Every tool's seeds are pooled as chains."""
        if self.runs and "draws" in self.runs[0]:
            chains = np.array([run.pop("draws") for run in self.runs], float)
            burn_in = BURN_IN if task == "sample" else 0
            settled = chains[:, int(burn_in * chains.shape[1]) :]
            self.effective = float(effective_sizes(settled).min() / (1 - burn_in))

    def column(self, key):
        return np.array([run[key] for run in self.runs], float)

    @property
    def seconds(self):
        return self.column("cpu_s").mean() if self.runs else self.stopped_after

    def cost(self, task):
        """CPU seconds for the task, or for one effective draw."""
        return self.seconds * (len(self.runs) / self.effective if task == "sample" else 1)


def rounded(value, digits=3):
    return f"{float(f'{value:.{digits}g}'):,g}"


def coefficient_error(result, ours):
    """Scaled by ergmkit's standard errors for every tool. Infinite coefficients have none."""
    if not ours.runs:
        return "–"
    finite = np.isfinite(ours.column("coef")).all(axis=0)
    scale = ours.column("se")[:, finite].mean(axis=0)
    theirs, mine = (r.column("coef")[:, finite] / scale for r in (result, ours))
    if len(theirs) > 1:
        return rounded(math.sqrt(theirs.var(axis=0, ddof=1).mean()), 2)
    excess = (theirs[0] - mine.mean(axis=0)) ** 2 - mine.var(axis=0, ddof=1) / len(mine)
    return rounded(math.sqrt(max(excess.mean(), 0)), 2) + "†"


def accuracy(task, result, ours):
    if task == "fit":
        return "error " + coefficient_error(result, ours)
    if task == "loglik":
        text = "error " + rounded(math.sqrt((result.column("loglik_se") ** 2).mean()), 2)
        if len(result.runs) >= SEEDS_FOR_A_SPREAD:
            text += f" [{rounded(result.column('loglik').std(ddof=1), 2)}]"
        return text
    return f"size {result.effective / len(result.runs):.0f}" if task == "gof" else ""


def cell(task, result, ours):
    if result is None:
        return "–"
    if not result.runs and (result.error or task == "sample"):
        return "failed"
    more, cost = "" if result.runs else "> ", result.cost(task)
    if task == "sample":  # the error was measured by cutting one long chain into pieces
        text = f"{rounded(1 / cost)}/s ± {3.2 / math.sqrt(result.effective):.0%}"
    else:
        text = more + (f"{rounded(cost)} s" if cost >= 0.1 else f"{rounded(1000 * cost)} ms")
    if result is not ours and ours.runs:
        text += f" ({more}{cost / ours.cost(task):.1f}×)"
    notes = [accuracy(task, result, ours)] if result.runs else []
    if failures := sum(not run.get("converged", True) for run in result.runs):
        notes.append(f"{failures} of {len(result.runs)} unconverged")
    if result.error:
        notes.append("then failed")
    return ", ".join(filter(None, [text, *notes]))


def line(cells):
    return "| " + " | ".join(cells) + " |"


def row(case, results, tools):
    ours = results["ergmkit"]
    cells = [cell(case.task, results.get(tool), ours) for tool in tools]
    return line([case.name, *cells])


def tables(measured, tools):
    """Markdown, from pairs of a case and its results by tool."""
    parts = []
    for group in dict.fromkeys(case.group for case, _ in measured):
        pairs = [(case, results) for case, results in measured if case.group == group]
        task = pairs[0][0].task
        present = [tool for tool in tools if any(tool in results for _, results in pairs)]
        head = [group, *present]
        rows = [row(case, results, present) for case, results in pairs]
        parts.append("\n".join([line(head), "|---" * len(head) + "|", *rows]))
        if task in LEGENDS and LEGENDS[task] not in parts:
            parts.append(LEGENDS[task])
    return "\n\n".join(parts) + "\n"
