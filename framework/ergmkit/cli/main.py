"""Parse the arguments, run one command, and turn its failures into messages and exit codes."""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from ergmkit.cli import commands, demo, plugins, status
from ergmkit.errors import ErgmError

_EPILOG = """\
Run `ergmkit COMMAND --help` for a command's options and examples.

exit codes:
  0    success
  1    the model has no estimate or cannot be sampled; or some of many networks failed
  2    a mistake in the arguments, the formula or a file
  3    the fit did not converge (it is saved, and can be continued)
  130  interrupted
"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        options.setdefault("formatter_class", argparse.RawDescriptionHelpFormatter)
        super().__init__(**options)
        # Otherwise the value in `--coef -3,2` would be taken for an option.
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf)", re.IGNORECASE)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("ergmkit", version("ergmkit"))
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="ergmkit",
        description="Exponential random graph models for networks with unknown ties.",
        epilog=_EPILOG,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")
    for module in (commands, demo, plugins):
        module.register(subparsers)
    return parser


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"ergmkit: warning: {message}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows cannot encode θ
            stream.reconfigure(errors="backslashreplace")
    parser = build_parser()
    args = parser.parse_args(argv)
    if args.command is None:
        parser.print_help(sys.stderr)
        return status.BAD_INPUT
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            code: int = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nergmkit: interrupted", file=sys.stderr)
        return status.INTERRUPTED
    except BrokenPipeError:  # Python flushes once more on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return status.BROKEN_PIPE
    except (ErgmError, OSError, MemoryError) as error:
        print(f"ergmkit: error: {status.explanation(error, args)}", file=sys.stderr)
        return status.exit_code(error)
    return code
