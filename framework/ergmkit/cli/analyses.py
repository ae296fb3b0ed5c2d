"""`ergmkit fit`, `impute`, `hope`, `gof`, `simulate` and `show`: their options and help."""

import argparse
from importlib import import_module
from typing import Any

from ergmkit.cli import options

_SCHOOL = """school --nonrespondents silent \\
    --model "edges + mutual + nodematch('grade') + gwesp(0.25)" \\
    --constraints "bd(by='sex', maxout=5)\""""


def register(subparsers: Any) -> None:
    for add in (_fit, _impute, _hope, _gof, _simulate, _show):
        add(subparsers).set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    code: int = getattr(import_module("ergmkit.cli.actions"), args.command)(args)
    return code


def _finish(parser: argparse.ArgumentParser, output: str, several_models: bool = False) -> None:
    parser.add_argument("source", metavar="SOURCE", help=options.SOURCE_HELP)
    options.add_model(parser, several_models)
    options.add_output(parser, output)
    options.add_data(parser)
    options.add_running(parser)


def _add_draws(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument(
        "--draws", type=int, default=100, metavar="N", help=f"how many {what} (default: 100)"
    )


def _add_spacing(parser: argparse.ArgumentParser) -> None:
    for flag, when in (("--burnin", "before the first draw"), ("--interval", "between draws")):
        parser.add_argument(flag, type=int, metavar="N", help=f"proposals {when} (default: enough)")


def _fit(subparsers: Any) -> argparse.ArgumentParser:
    parser = options.add_command(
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
    parser = options.add_command(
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
    parser = options.add_command(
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
    parser = options.add_command(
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
    parser = options.add_command(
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
    parser = options.add_command(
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
