"""Exit codes, and how a failure reads on the command line."""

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


def explanation(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return str(error) or "There is not enough memory."
    return str(error)
