"""What `ergmkit study` does."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace

import pandas as pd

import ergmkit as ek
from ergmkit.cli import inputs, status
from ergmkit.cli.options import HIDING, IMPUTING, RUNNING, given
from ergmkit.cli.outputs import report, require_resumable
from ergmkit.network.grid import write_table


def run(args: Namespace) -> int:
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
