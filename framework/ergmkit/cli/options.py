"""Options that several commands share."""

import argparse
from pathlib import Path
from typing import Any


def numbers(text: str) -> list[float]:
    try:
        return [float(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of numbers like -3,1.5") from None


def _tie_values(text: str) -> list[float] | str:
    return text if text == "positive" else numbers(text)


def _covariate(text: str) -> tuple[str, str]:
    name, _, path = text.partition("=")
    if not name or not path:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=FILE")
    return name, path


def add_model(parser: argparse.ArgumentParser, several: bool = False) -> None:
    group = parser.add_argument_group("the model")
    group.add_argument(
        "--model",
        "-m",
        metavar="FORMULA",
        action="append",
        help="terms as in R's ergm, such as \"edges + mutual + nodematch('sex')\"; see `ergmkit "
        "terms`" + '. Repeat it to compare models, and name each as "NAME: FORMULA"' * several,
    )
    group.add_argument(
        "--constraints",
        "-c",
        metavar="FORMULA",
        help="such as \"bd(by='sex', maxout=5)\"; see `ergmkit constraints`",
    )
    group.add_argument(
        "--method",
        choices=["mle", "mple", "penalized-mple", "robbins-monro"],
        help="the estimator (default: mle)",
    )
    group.add_argument(
        "--offset", type=numbers, metavar="X,...", help="the coefficients of offset() terms"
    )


def add_data(parser: argparse.ArgumentParser, several: bool = False) -> None:
    """With `several` networks, the tables that belong to one of them must lie in its folder."""
    group = parser.add_argument_group("reading a network")
    add = group.add_argument
    add(
        "--nonrespondents",
        metavar="WHO",
        help='whose whole rows are unknown: "silent" for all who name nobody, a yes/no attribute, '
        'a comparison such as "responded == 0", or ids such as 4,17',
    )
    if not several:
        add("--nodes", metavar="FILE", help="a table of ids and attributes, with the isolates")
        add("--missing", metavar="FILE", help="single unknown dyads: source, target")
        add("--unidentified", metavar="FILE", help="ties known only by group: source, count, ...")
        add(
            "--covariates",
            type=_covariate,
            action="append",
            metavar="NAME=FILE",
            help="a matrix for edgecov('NAME'); may be repeated",
        )
    way = group.add_mutually_exclusive_group()
    way.add_argument(
        "--directed", action="store_const", const=True, help="(the default for tables)"
    )
    way.add_argument(
        "--undirected", dest="directed", action="store_const", const=False, help="ties are mutual"
    )
    add("--bipartite", metavar="ATTRIBUTE", help="the attribute that gives each node's mode")
    add("--sets", metavar="ATTRIBUTE,...", help='attributes with several values, as in "art;band"')
    add("--value", metavar="COLUMN", help='the column of weights, if not "weight" or "value"')
    add("--tie-values", type=_tie_values, metavar="X,...", help='which are ties, or "positive"')
    add("--unknown-values", type=numbers, metavar="X,...", help="which stand for unknown dyads")
    add("--format", help="edges, matrix, nominations, siena ... (default: as the contents tell)")
    add("--relation", help="which network of a Pajek or DL file: a name or a number")


def add_hiding(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what to hide").add_argument
    add("--ties", type=int, metavar="N", help="known ties hidden in each repeat (default: 25)")
    add("--nulls", type=int, metavar="N", help="known non-ties (default: 25)")
    add("--draws", type=int, metavar="N", help="imputations in each repeat (default: 10)")
    add("--repeats", type=int, metavar="N", help="(default: 20, or 1 with --folds)")
    add("--hide-rows", type=numbers, metavar="X,...", help="shares of respondents to hide as well")
    add("--folds", type=int, metavar="N", help="score every known dyad instead, in N folds")
    add("--by", choices=["dyads", "senders"], help="how to divide the folds (default: dyads)")
    add_imputing(parser)


def add_imputing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fix-coef", action="store_true", help="impute at the estimate, ignoring its uncertainty"
    )
    parser.add_argument(
        "--allow-unconverged", action="store_true", help="go on from a fit that did not converge"
    )


def add_time_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--time-limit", type=float, metavar="SECONDS", help="then keep the best estimate so far"
    )


def add_output(parser: argparse.ArgumentParser, what: str, folder: bool = False) -> None:
    add = parser.add_argument_group("output").add_argument
    if folder:
        add("--out", "-o", type=Path, required=True, metavar="FOLDER", help=what)
    else:
        add(
            "--out",
            "-o",
            type=Path,
            action="append",
            metavar="PATH",
            help=f"{what}. May be repeated",
        )
    add("--overwrite", action="store_true", help="replace earlier output (but never input)")
    add("--json", action="store_true", help="print the result as JSON")


def add_running(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("running").add_argument
    add("--seed", type=int, metavar="N", help="makes the result repeatable")
    add("--workers", type=int, metavar="N", help="cores to use (default: all)")
    add(
        "--progress",
        action=argparse.BooleanOptionalAction,
        help="show progress (default: for slow work in a terminal)",
    )


HIDING = ("ties", "nulls", "draws", "repeats", "hide_rows", "folds", "by")
IMPUTING = ("fix_coef", "allow_unconverged")
RUNNING = ("seed", "workers", "progress")


def given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that the user set, so that the library's defaults hold."""
    values = {name: getattr(args, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None}
