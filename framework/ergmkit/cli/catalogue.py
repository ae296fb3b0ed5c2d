"""What is installed, as text for the terminal."""

from __future__ import annotations

import inspect
import shutil
import textwrap
import warnings
from collections import defaultdict
from typing import Any

from ergmkit.errors import PluginError
from ergmkit.model.definition import ALL_KINDS, Definition
from ergmkit.model.formula.syntax import python_name
from ergmkit.model.registry import CONSTRAINTS, TERMS, Entry, Registry, installed


def overview(registry: Registry, word: str | None) -> str:
    """One line for each name."""
    names = registry.names()
    width = max(map(len, names), default=0)
    room = max(shutil.get_terminal_size((200, 0)).columns - width - 2, 40)
    lines = []
    for name in names:
        try:
            definition = registry[name]
        except PluginError as error:
            about = summary = f"BROKEN: {error}"
        else:
            about = inspect.getdoc(definition) or ""
            summary = _tags(definition, registry.entries(name)[0]) + about.partition("\n")[0]
            summary = textwrap.shorten(summary, room, placeholder=" ...")
        if word is None or word.lower() in f"{name} {about}".lower():
            lines.append(f"{name:{width}}  {summary}")
    if not lines:
        return f"No {registry.kind} mentions {word!r}."
    return "\n".join([*lines, "", f"`ergmkit {registry.kind}s NAME` explains one."])


def _tags(definition: Definition[..., Any], entry: Entry) -> str:
    kinds = () if set(definition.networks) == set(ALL_KINDS) else definition.networks
    source = "" if entry.is_built_in else f"[{entry.distribution}] "
    return source + (f"({', '.join(kinds)}) " if kinds else "")


def explanation(registry: Registry, name: str) -> str:
    name = name if name in registry else python_name(name)
    definition = registry[name]
    signature = definition.__signature__
    plain = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    lines = [f"{name}{signature.replace(parameters=plain)}", ""]
    if about := inspect.getdoc(definition):
        lines += [about, ""]
    lines.append(f"Networks: {', '.join(definition.networks)}")
    lines += [f"From: {entry}" for entry in registry.entries(name)[:1]]
    if definition.examples:
        lines += ["Examples:", *(f"  {example}" for example in definition.examples)]
    return "\n".join(lines)


def plugin_report() -> str:
    """Each plugin distribution, with what it offers and what is wrong with that."""
    offers = defaultdict(list)
    for registry in (TERMS, CONSTRAINTS):
        for entry in registry.entries():
            if not entry.is_built_in:
                verdict = _verdict(registry, entry)
                offers[str(entry)].append(f"  {registry.kind} {entry.point.name}: {verdict}")
    blocks = ["\n".join([source, *lines]) for source, lines in sorted(offers.items())]
    blocks += [f"BROKEN: {problem}" for problem in installed()[1]]
    return "\n\n".join(blocks) or "No plugin is installed. `ergmkit new-plugin NAME` starts one."


def _verdict(registry: Registry, entry: Entry) -> str:
    try:
        definition = registry.load(entry)
        _try_binding(definition)
    except PluginError as error:
        return f"BROKEN: {error}"
    if len(registry.entries(entry.point.name)) > 1:
        return f"CLASH: {registry.clash(entry.point.name)}"
    return (inspect.getdoc(definition) or "ready").partition("\n")[0]


def _try_binding(definition: Definition[..., Any]) -> None:
    """Compiled code is opened on first use, so only that shows a wrong ABI or a missing library."""
    from ergmkit.testing import example_network, examples

    try:
        with warnings.catch_warnings(action="ignore"):
            example = examples(definition)[0]
            example.calls[0].bind(example_network(example.kind))
    except PluginError:
        raise
    except Exception:  # it needs arguments or attributes that cannot be guessed
        return
