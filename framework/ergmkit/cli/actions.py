"""What the commands that analyse networks do. Each function is named after its command."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import ergmkit as ek
from ergmkit.cli import inputs, records, status
from ergmkit.cli.batch import batch as batch
from ergmkit.cli.options import HIDING, IMPUTING, RUNNING, given
from ergmkit.cli.outputs import Outputs, report, require_resumable
from ergmkit.network.grid import write_table


def fit(args: Namespace) -> int:
    out = Outputs(args, "saved", "table")
    if earlier := inputs.saved_fit(args):
        result = inputs.continued(earlier, **given(args, "errors", "time_limit", *RUNNING))
    else:
        result = inputs.new_fit(args)
    out.write("saved", result.save)
    out.table(lambda: records.coefficients(result))
    more = {}
    if args.loglik:
        more = {name: getattr(result, name) for name in ("loglik", "loglik_se", "aic", "bic")}
        out.write("saved", result.save)  # again, now that it holds the likelihood
    report(args, result.summary(), lambda: records.fit(result) | more)
    return status.SUCCESS if result.converged else status.NOT_CONVERGED


def impute(args: Namespace) -> int:
    if not args.out:
        raise ek.ModelError("Say where the imputations should go, as in --out imputed.")
    out = Outputs(args, "saved", "table", "plot", "folder")
    result = ek.impute(inputs.fit(args), args.draws, **given(args, *IMPUTING, *RUNNING))
    out.write("folder", lambda to: result.export(to, format=args.export, overwrite=args.overwrite))
    out.write("saved", result.save)
    out.table(result.tie_probabilities)
    out.plot(lambda: ek.plot_network(result, color=args.color))
    report(args, repr(result).strip("<>"), lambda: records.imputation(result))
    return status.SUCCESS


def hope(args: Namespace) -> int:
    out = Outputs(args, "saved", "table")
    options = given(args, "method", "offset", *HIDING, *IMPUTING, *RUNNING)
    if earlier := inputs.saved_fit(args):
        result = ek.hope(earlier, **options)
    else:
        result = ek.hope(inputs.models(args), inputs.network(args, args.source), **options)
    out.write("saved", result.save)
    out.table(lambda: result.summary().reset_index())
    report(args, result, lambda: records.hope(result))
    return status.SUCCESS


def gof(args: Namespace) -> int:
    out = Outputs(args, "table", "plot")
    options = given(args, "distributions", "terms", "draws", "burnin", "interval", *RUNNING)
    result = ek.gof(inputs.fit(args), **options)
    out.table(result.to_frame)
    out.plot(result.plot)
    counts = {"draws": result.draws, "imputations": result.imputations, "notes": result.notes}
    report(args, result, lambda: counts | {"p": result.p_values, "table": result.to_frame()})
    return status.SUCCESS


def simulate(args: Namespace) -> int:
    out = Outputs(args, "table", "folder")
    options = given(args, "draws", "burnin", "interval", *RUNNING)
    options["keep_networks"] = out.wants("folder")
    if args.coef is None:
        result = inputs.fit(args).simulate(**options)
    elif earlier := inputs.saved_fit(args):
        result = ek.simulate(earlier.model, earlier.net, args.coef, **options)
    else:
        model, net = inputs.model(args), inputs.network(args, args.source)
        result = ek.simulate(model, net, args.coef, **options)
    draws = pd.RangeIndex(1, len(result) + 1, name="draw")
    table = result.statistics.set_axis(draws).reset_index(allow_duplicates=True)

    def write_folder(folder: Path) -> None:
        ties = pd.concat({k: result.network(k - 1).tie_table() for k in draws}, names=["draw"])
        write_table(ties.reset_index("draw"), folder / "ties.csv")
        write_table(table, folder / "statistics.csv")

    out.table(lambda: table)
    out.write("folder", write_folder)
    report(args, result, lambda: {"interval": result.interval, "statistics": table})
    return status.SUCCESS


def show(args: Namespace) -> int:
    args.sources = inputs.expanded(args.sources)
    out = Outputs(args, "paper", "plot")
    needs_model = bool(args.mcmc or args.out or args.sources[1:])
    results: dict[str, Any] = {
        name: ek.load(source, check_model=needs_model)
        for name, source in inputs.named(args.sources).items()
    }
    first, *others = results.values()
    if (args.mcmc or out.wants("plot")) and others:
        raise ek.ModelError("Chains are shown for one fit at a time. Name only one.")
    out.write("paper", lambda path: ek.table(results).write(path))
    out.plot(lambda: ek.mcmc_diagnostics(first).plot())
    if args.mcmc:
        chains = ek.mcmc_diagnostics(first)
        table = chains.table.rename_axis("statistic").reset_index()
        report(args, chains, lambda: {"table": table, "problems": chains.problems})
    elif others:
        text = None if args.json else ek.table(results)
        report(args, text, lambda: {name: _record(result) for name, result in results.items()})
    else:
        report(args, first, lambda: _record(first))
    return status.SUCCESS


def study(args: Namespace) -> int:
    args.sources, models = inputs.expanded(args.sources), inputs.models(args)
    require_resumable(args, "pieces")
    networks: dict[str, ek.Network] = {}
    unread: list[dict[str, str]] = []
    for name, source in inputs.named(args.sources).items():
        try:
            networks[name] = inputs.network(args, source)
        except ek.ErgmError as error:
            unread += ({"network": name, "model": m, "reason": str(error)} for m in models)
    if not networks:
        raise ek.DataError(unread[0]["reason"])
    options = given(args, "method", "offset", *HIDING, *IMPUTING, *RUNNING)
    result = ek.study(networks, models, folder=args.out / "pieces", **options)
    if unread:
        failures = pd.concat([result.failures, pd.DataFrame(unread)], ignore_index=True)
        result = replace(result, failures=failures)
    summary = result.summary().reset_index() if len(result.scores) else pd.DataFrame()
    write_table(result.failures, args.out / "failures.csv")
    if len(result.scores):
        write_table(result.scores, args.out / "scores.csv")
        write_table(summary, args.out / "summary.csv")
        result.to_html(args.out / "report.html")
    report(args, result, lambda: {"summary": summary, "failures": result.failures})
    return status.NO_RESULT if len(result.failures) else status.SUCCESS


def _record(result: ek.Fit | ek.Imputation | ek.Hope) -> dict[str, Any]:
    if isinstance(result, ek.Fit):
        return records.fit(result)
    return records.hope(result) if isinstance(result, ek.Hope) else records.imputation(result)
