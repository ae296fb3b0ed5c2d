"""`ergmkit batch` and `study`, which work on many networks: their options and help."""

import argparse
from importlib import import_module
from typing import Any

from ergmkit.cli import options

_BATCH = """\
Fit one model to many networks and impute each, on all cores. A network that fails costs no
other. Running the command again keeps what is finished, and continues fits that did not converge.

FOLDER gets summary.csv and coefficients.csv, and a folder for each network with fit.ergmkit,
imputation.ergmkit and imputed_ties.csv."""

_BATCH_EXAMPLE = """\
ergmkit batch surveys/school-* --nonrespondents silent --out results \\
    --model "edges + mutual + nodematch('race', na='never') + gwesp(0.25)" \\
    --constraints "bd(by='sex', maxout=5, na='level', excess='allow')\""""

_STUDY = """\
Run `hope` for every network and model. Running the command again resumes it.

FOLDER gets report.html, summary.csv, scores.csv and failures.csv."""

_STUDY_EXAMPLE = """\
ergmkit study surveys/school-* --nonrespondents silent --hide-rows 0,0.1 --out study \\
    --model "density: edges" --model "mutuality: edges + mutual\""""


def register(subparsers: Any) -> None:
    batch = options.add_command(
        subparsers, "batch", "fit and impute many networks", _BATCH, _BATCH_EXAMPLE
    )
    batch.add_argument(
        "--draws", type=int, default=20, metavar="N", help="imputations, or 0 (default: 20)"
    )
    options.add_time_limit(batch)
    options.add_imputing(batch)
    study = options.add_command(
        subparsers, "study", "score many models on many networks", _STUDY, _STUDY_EXAMPLE
    )
    options.add_hiding(study)
    for parser in (batch, study):
        parser.add_argument("sources", nargs="+", metavar="NETWORK", help=options.NETWORK_HELP)
        options.add_model(parser, several=parser is study)
        options.add_output(parser, "for the results, and to resume from", folder=True)
        options.add_data(parser, several=True)
        options.add_running(parser)
        parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    code: int = import_module(f"ergmkit.cli.{args.command}").run(args)
    return code
