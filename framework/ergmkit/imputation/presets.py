"""The five nested models of Wang, Butts, Hipp, Jose and Lakon (2016)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

from ergmkit.errors import ModelError
from ergmkit.model.formula.reading import ConstraintsLike
from ergmkit.model.model import Model


def nested_models(
    *,
    grade: str = "grade",
    sex: str = "sex",
    affiliations: str | Sequence[str] = ("classes", "clubs", "teams"),
    na: str = "error",
    decay: float | None = None,
    constraints: ConstraintsLike | None = "bd(by=sex, maxout=5)",
) -> dict[str, Model]:
    """Five models of school friendships by name, each with the terms of the one before.

    Args:
        grade: The attribute whose differences model 3 adds.
        sex: The attribute whose mixing model 3 adds.
        affiliations: The attributes on which model 4 adds a match.
        na: The treatment of missing affiliations, such as "never" to match nobody.
        decay: Of model 5's shared partners. By default every fit estimates it, so that hidden
            ties have no say in it.
        constraints: Of all five. In a formula, `sex` and `grade` stand for those attributes.
    """
    shared = [affiliations] if isinstance(affiliations, str) else list(affiliations)
    if not shared:
        raise ModelError("Model 4 needs at least one attribute in `affiliations`.")
    matched = {f"shared{k}": name for k, name in enumerate(shared)}
    option = "" if na == "error" else ", na=na"
    steps = {
        "1 density": "edges",
        "2 mutuality": "mutual",
        "3 demographics": "absdiffcat(grade) + nodemix(sex)",
        "4 affiliations": " + ".join(f"nodematch({name}{option})" for name in matched),
        "5 closure": "gwesp(0.5, fixed=FALSE)" if decay is None else "gwesp(decay, fixed=TRUE)",
    }
    variables = {"grade": grade, "sex": sex, "na": na, "decay": decay, **matched}
    formulas = accumulate(steps.values(), "{} + {}".format)
    return {
        name: Model(formula, constraints, variables=variables)
        for name, formula in zip(steps, formulas, strict=True)
    }
