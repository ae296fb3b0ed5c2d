"""Exit codes, and how a failure reads on the command line."""

import re
from argparse import Namespace

from ergmkit.errors import EstimationError, SamplingError

SUCCESS = 0
NO_RESULT = 1
BAD_INPUT = 2
NOT_CONVERGED = 3
INTERRUPTED = 130
BROKEN_PIPE = 141


def exit_code(error: Exception) -> int:
    failed = isinstance(error, EstimationError | SamplingError | MemoryError)
    return NO_RESULT if failed else BAD_INPUT


def explanation(error: Exception, args: Namespace) -> str:
    """The library names its Python arguments; say which options stand for them here."""
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return str(error) or "There is not enough memory."
    mentioned = dict.fromkeys(re.findall(r"(?<![\w(])(?:`(?=\w+`)|(?=\w+=))(\w+)", str(error)))
    flags = [f"--{name.replace('_', '-')}" for name in mentioned if name in vars(args)]
    return str(error) + f" (On the command line: {', '.join(flags)}.)" * bool(flags)
