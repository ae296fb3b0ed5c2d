"""The options and help of the commands that analyse networks. `actions` says what each does."""

import argparse
from importlib import import_module
from typing import Any

from ergmkit.cli import options

_NETWORK_HELP = (
    "a folder with nodes.csv, edges.csv and perhaps missing.csv, or a network file (CSV, Excel, "
    "GraphML, GML, Pajek, UCINET DL, RSiena)"
)
_SOURCE_HELP = f"a saved fit; or, with --model, {_NETWORK_HELP}"

_SCHOOL = """school --nonrespondents silent \\
    --model "edges + mutual + nodematch('grade') + gwesp(0.25)" \\
    --constraints "bd(by='sex', maxout=5)\""""

_MANY = "NETWORK ... --model FORMULA --out FOLDER"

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
    for add in (_fit, _impute, _hope, _gof, _simulate, _show, _batch, _study):
        add(subparsers).set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    code: int = getattr(import_module("ergmkit.cli.actions"), args.command)(args)
    return code


def _add_command(
    subparsers: Any, name: str, summary: str, description: str, examples: str, needs: str = "SOURCE"
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = subparsers.add_parser(
        name,
        help=summary,
        usage=f"ergmkit {name} {needs} [options]",
        description=description,
        epilog="examples:\n" + "".join(f"  {line}\n" for line in examples.splitlines()),
    )
    return parser


def _finish(parser: argparse.ArgumentParser, output: str, several_models: bool = False) -> None:
    parser.add_argument("source", metavar="SOURCE", help=_SOURCE_HELP)
    options.add_model(parser, several_models)
    options.add_output(parser, output)
    options.add_data(parser)
    options.add_running(parser)


def _finish_for_many(parser: argparse.ArgumentParser, several_models: bool = False) -> None:
    parser.add_argument("sources", nargs="+", metavar="NETWORK", help=_NETWORK_HELP)
    options.add_model(parser, several_models)
    options.add_output(parser, "for the results, and to resume from", folder=True)
    options.add_data(parser, several=True)
    options.add_running(parser)


def _add_draws(parser: argparse.ArgumentParser, what: str, usual: int = 100) -> None:
    parser.add_argument(
        "--draws", type=int, default=usual, metavar="N", help=f"how many {what} (default: {usual})"
    )


def _add_spacing(parser: argparse.ArgumentParser) -> None:
    for flag, when in (("--burnin", "before the first draw"), ("--interval", "between draws")):
        parser.add_argument(flag, type=int, metavar="N", help=f"proposals {when} (default: enough)")


def _fit(subparsers: Any) -> argparse.ArgumentParser:
    parser = _add_command(
        subparsers,
        "fit",
        "estimate a model's coefficients",
        "Fit a model to a network, in which some dyads may be unknown, or continue a saved fit.",
        f"ergmkit fit {_SCHOOL} --out fit.ergmkit\n"
        'ergmkit fit ties.csv --nodes people.csv --undirected --model "edges + gwesp(0.5)" --json\n'
        "ergmkit fit unfinished.ergmkit --out finished.ergmkit",
    )
    options.add_time_limit(parser)
    parser.add_argument(
        "--errors", choices=["naive", "sandwich"], help="of a pseudo-likelihood's estimate"
    )
    parser.add_argument("--loglik", action="store_true", help="add the log-likelihood, AIC and BIC")
    _finish(parser, ".ergmkit for the fit; .csv, .tsv or .xlsx for its coefficients")
    return parser


def _impute(subparsers: Any) -> argparse.ArgumentParser:
    parser = _add_command(
        subparsers,
        "impute",
        "fill in the unknown ties, many times",
        "Draw complete networks that agree with the data, from a fitted model.",
        "ergmkit impute fit.ergmkit --draws 50 --out imputed\n"
        "ergmkit impute fit.ergmkit --draws 1000 --out probabilities.csv --out picture.png",
    )
    _add_draws(parser, "imputations")
    parser.add_argument(
        "--export",
        choices=["edges", "graphml", "siena"],
        default="edges",
        help="the format of the networks in a folder (default: edges)",
    )
    parser.add_argument("--color", metavar="ATTRIBUTE", help="colours the nodes of a picture")
    options.add_imputing(parser)
    _finish(
        parser,
        "a folder for the networks; .ergmkit for the whole result; .csv, .tsv or .xlsx for the "
        "ties' probabilities; .png, .pdf or .svg for a picture",
    )
    return parser


def _hope(subparsers: Any) -> argparse.ArgumentParser:
    parser = _add_command(
        subparsers,
        "hope",
        "score the imputation on hidden ties",
        "Hide some known ties and non-ties, fit again, impute, and count how many come out right.",
        "ergmkit hope fit.ergmkit --ties 25 --nulls 25 --out scores.csv\n"
        'ergmkit hope school --model "density: edges" --model "mutuality: edges + mutual"',
    )
    options.add_hiding(parser)
    _finish(parser, ".ergmkit for the whole result; .csv, .tsv or .xlsx for the summary", True)
    return parser


def _gof(subparsers: Any) -> argparse.ArgumentParser:
    parser = _add_command(
        subparsers,
        "gof",
        "check the goodness of fit",
        "Compare the data with networks drawn from a fitted model.",
        "ergmkit gof fit.ergmkit --out gof.png --out gof.csv\n"
        'ergmkit gof fit.ergmkit --distributions idegree,distance --terms "ttriple + isolates"',
    )
    _add_draws(parser, "networks")
    parser.add_argument(
        "--distributions",
        metavar="NAME,...",
        help="degree, idegree, odegree, b1degree, b2degree, espartners, dspartners, distance, "
        "triadcensus, model (default: the usual ones)",
    )
    parser.add_argument("--terms", metavar="FORMULA", help="further statistics to compare")
    _add_spacing(parser)
    _finish(parser, ".csv, .tsv or .xlsx for the tables; .png, .pdf or .svg for the plot")
    return parser


def _simulate(subparsers: Any) -> argparse.ArgumentParser:
    parser = _add_command(
        subparsers,
        "simulate",
        "draw networks from a model",
        "Draw whole networks from a fitted model, or from a model with given coefficients.",
        "ergmkit simulate fit.ergmkit --draws 200 --out statistics.csv\n"
        'ergmkit simulate school --model "edges + mutual" --coef -3,2 --draws 5 --out drawn',
    )
    _add_draws(parser, "networks")
    parser.add_argument(
        "--coef", type=options.numbers, metavar="X,...", help="(default: the estimate)"
    )
    _add_spacing(parser)
    _finish(parser, "a folder for the networks' ties; .csv, .tsv or .xlsx for their statistics")
    return parser


def _show(subparsers: Any) -> argparse.ArgumentParser:
    parser = _add_command(
        subparsers,
        "show",
        "print saved results, or set fits side by side",
        "Print a saved fit, imputation or HOPE result. Several fits make one table.",
        "ergmkit show fit.ergmkit --mcmc --out chains.png\n"
        "ergmkit show small.ergmkit full.ergmkit --out models.tex",
    )
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a saved result (.ergmkit)")
    parser.add_argument("--mcmc", action="store_true", help="diagnose a fit's chains")
    options.add_output(
        parser,
        ".txt, .md, .tex or .html for a table of fits; .png, .pdf or .svg for a fit's chains",
    )
    return parser


def _batch(subparsers: Any) -> argparse.ArgumentParser:
    summary = "fit and impute many networks"
    parser = _add_command(subparsers, "batch", summary, _BATCH, _BATCH_EXAMPLE, _MANY)
    _add_draws(parser, "imputations, or 0", 20)
    options.add_time_limit(parser)
    options.add_imputing(parser)
    _finish_for_many(parser)
    return parser


def _study(subparsers: Any) -> argparse.ArgumentParser:
    summary = "score many models on many networks"
    parser = _add_command(subparsers, "study", summary, _STUDY, _STUDY_EXAMPLE, _MANY)
    options.add_hiding(parser)
    _finish_for_many(parser, several_models=True)
    return parser
