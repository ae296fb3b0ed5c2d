"""From arguments to networks, models and fits."""

from __future__ import annotations

import glob
import os
import re
from argparse import Namespace
from pathlib import Path
from typing import Any

import ergmkit as ek
from ergmkit.cli.options import RUNNING, given
from ergmkit.errors import DataError, ModelError, listing

SAVED = ".ergmkit"
_READING = (
    *("nodes", "missing", "unidentified", "nonrespondents", "covariates", "directed", "bipartite"),
    *("sets", "value", "tie_values", "unknown_values", "format", "relation"),
)
_NAMED_MODEL = re.compile(r"([^():~'\"+]+):\s+(.+)", re.DOTALL)  # a:b is an interaction


def input_paths(args: Namespace) -> list[Path]:
    names = [*getattr(args, "sources", ()), *given(args, "source", *_READING[:3]).values()]
    names += (path for _, path in getattr(args, "covariates", None) or ())
    forms = (form for name in names for form in (name, name.rpartition("#")[0]) if form)
    return [Path(form).expanduser() for form in forms]


def is_saved(source: str) -> bool:
    return Path(source).suffix.lower() == SAVED


def _refuse(args: Namespace, names: tuple[str, ...], why: str) -> None:
    if flags := [f"--{name.replace('_', '-')}" for name in given(args, *names)]:
        raise ModelError(f"{listing(flags)} would have no effect: {why}.")


def network(args: Namespace, source: str) -> ek.Network:
    if is_saved(source):
        _refuse(args, _READING, f"{source} holds its network as it was read")
        return ek.load(source, check_model=False).net
    options: dict[str, Any] = given(args, *_READING)
    for name in ("nonrespondents", "sets"):
        if "," in options.get(name, ""):
            options[name] = [word.strip() for word in options[name].split(",") if word.strip()]
    if "covariates" in options:
        options["covariates"] = dict(options["covariates"])
    if options.get("relation", "").isdecimal():
        options["relation"] = int(options["relation"])
    return ek.read(source, **options)


def models(args: Namespace) -> dict[str, ek.Model]:
    if not args.model:
        raise ModelError('Give the model\'s terms, as in --model "edges + mutual".')
    found = {}
    for k, text in enumerate(args.model, 1):
        match = _NAMED_MODEL.fullmatch(text)
        name, formula = match.groups() if match else (f"model {k}", text)
        if name.strip() in found:
            raise ModelError(f"Two models are named {name!r}. Rename one.")
        found[name.strip()] = ek.Model(formula, args.constraints)
    return found


def model(args: Namespace) -> ek.Model:
    first, *others = models(args).values()
    if others:
        raise ModelError(f"`{args.command}` takes one --model. Join its terms with '+'.")
    return first


def saved_fit(args: Namespace) -> ek.Fit | None:
    """The source's own fit, unless another model is asked for."""
    if args.model or not is_saved(args.source):
        return None
    why = f"{args.source} holds its own network and model. Give --model for a new fit"
    _refuse(args, (*_READING, "constraints", "method", "offset"), why)
    result = ek.load(args.source)
    if not isinstance(result, ek.Fit):
        raise DataError(f"{args.source} holds {type(result).__name__} results, not a fit.")
    return result


def new_fit(args: Namespace) -> ek.Fit:
    options = given(args, "method", "offset", "errors", "time_limit", *RUNNING)
    return ek.fit(model(args), network(args, args.source), **options)


def fit(args: Namespace) -> ek.Fit:
    return saved_fit(args) or new_fit(args)


def continued(earlier: ek.Fit, **options: Any) -> ek.Fit:
    if earlier.survey:
        raise ModelError("A fit to a sample needs that sample. Continue it in Python, with `init`.")
    offset = earlier.fixed[earlier.is_offset] if earlier.is_offset.any() else None
    same: dict[str, Any] = {"method": earlier.method, "offset": offset, "target": earlier.target}
    return ek.fit(earlier.model, earlier.net, init=earlier, **same, **options)


def expanded(sources: list[str]) -> list[str]:
    """Windows leaves wildcards to the program."""
    matches = ([] if Path(s).exists() else sorted(glob.glob(s)) for s in sources)  # noqa: PTH207
    return [path for s, found in zip(sources, matches, strict=True) for path in found or [s]]


def named(sources: list[str]) -> dict[str, str]:
    """Each source under its own name, or with its folders' if that does not tell them apart."""
    paths = [Path(os.path.abspath(source)) for source in sources]  # noqa: PTH100 - keeps links' names
    short = [path.name if path.is_dir() or "#" in path.name else path.stem for path in paths]
    for depth in range(max(len(path.parts) for path in paths)):
        names = ["-".join(path.parts[1:][-depth:]) for path in paths] if depth else short
        if len({name.casefold() for name in names}) == len(names):
            return dict(zip(names, sources, strict=True))
    raise DataError("The same network is listed twice. List each once.")
