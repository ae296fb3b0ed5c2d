"""`ergmkit terms`, `constraints`, `plugins` and `new-plugin`."""

import argparse
from pathlib import Path
from typing import Any

from ergmkit.cli import status

HEADER = Path(__file__).resolve().parents[1] / "core" / "include" / "ergmkit.h"


def register(subparsers: Any) -> None:
    for kind, example in (("term", "gwesp"), ("constraint", "bd")):
        parser = subparsers.add_parser(
            f"{kind}s",
            help=f"list the installed {kind}s, or explain one",
            description=f"List the {kind}s that formulas can use, or explain those named.",
            epilog=f"examples:\n  ergmkit {kind}s\n  ergmkit {kind}s {example}\n"
            f"  ergmkit {kind}s --search degree",
        )
        parser.add_argument("names", nargs="*", metavar="NAME", help=f"a {kind} to explain")
        parser.add_argument("--search", metavar="WORD", help="list those that mention this word")
        parser.set_defaults(run=_show_definitions, kind=kind)

    parser = subparsers.add_parser(
        "plugins",
        help="list the installed plugins, and any that are broken",
        description="Load and try each installed plugin, and say what it offers or why it fails.",
    )
    parser.add_argument("--header", action="store_true", help="print the path of ergmkit.h instead")
    parser.set_defaults(run=_show_plugins)

    parser = subparsers.add_parser(
        "new-plugin",
        help="start a plugin project",
        description="Write a project that installs and passes its own tests as it is.",
        epilog="example:\n  ergmkit new-plugin my-terms\n  pip install -e my-terms",
    )
    parser.add_argument("folder", type=Path, metavar="NAME", help="the project's name and folder")
    parser.add_argument("--c", action="store_true", help="write the term in C, not Python")
    parser.set_defaults(run=_new_plugin)


def _show_definitions(args: argparse.Namespace) -> int:
    from ergmkit.cli import catalogue
    from ergmkit.model.registry import CONSTRAINTS, TERMS

    registry = TERMS if args.kind == "term" else CONSTRAINTS
    pages = [catalogue.explanation(registry, name) for name in args.names]
    print("\n\n".join(pages) or catalogue.overview(registry, args.search))
    return status.SUCCESS


def _show_plugins(args: argparse.Namespace) -> int:
    if args.header:
        print(HEADER)
    else:
        from ergmkit.cli import catalogue

        print(catalogue.plugin_report())
    return status.SUCCESS


def _new_plugin(args: argparse.Namespace) -> int:
    from shlex import quote

    from ergmkit.cli.scaffold import write_project

    write_project(args.folder, HEADER if args.c else None)
    folder = quote(str(args.folder))
    print(f"Wrote {folder}. Next:\n  cd {folder}\n  pip install -e .\n  pytest")
    return status.SUCCESS
