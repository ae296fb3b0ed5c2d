"""Values as R writes them in the names of statistics."""

import math
from numbers import Real

import numpy as np

MISSING_LABEL = "NA"


def label(value: object) -> str:
    """TRUE for True, 9 for 9.0, 1e-04 for 0.0001; text as it is."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | np.integer):
        return str(value)
    if isinstance(value, Real):
        return _number(float(value))
    return str(value)


def _number(value: float) -> str:
    """At most 15 significant digits, in the shorter of fixed and scientific notation."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    fixed = f"{value + 0.0:.15g}"  # adding zero drops the sign of -0.0
    if value == 0 or 1e-3 <= abs(value) < 1e4:
        return fixed
    forms = (np.format_float_positional, np.format_float_scientific)
    return min((form(float(fixed), trim="-") for form in forms), key=len)
