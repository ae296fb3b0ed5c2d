"""What every diagnostic needs of a fit."""

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.errors import ModelError
from ergmkit.estimation.result import Fit
from ergmkit.model.binding import BoundModel


def require_fit(fit: object, caller: str) -> None:
    if not isinstance(fit, Fit):
        raise ModelError(
            f"`{caller}` takes the result of `ergmkit.fit`, not {type(fit).__name__}. Read a "
            "saved fit with `ergmkit.load`."
        )


def by_coefficient(bound: BoundModel, theta: Floats, statistics: Floats) -> Floats:
    """A curved term's many statistics become the combinations that its estimate matches."""
    if not bound.curved:
        return statistics
    return statistics @ bound.jacobian(np.where(np.isfinite(theta), theta, 0))
