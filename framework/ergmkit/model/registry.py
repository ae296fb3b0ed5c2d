"""Names to definitions: found through entry points, and loaded on first use."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.metadata import EntryPoint, distributions
from opcode import opmap
from typing import TYPE_CHECKING, Any, TypeVar

from ergmkit.errors import ErgmWarning, ModelError, PluginError

if TYPE_CHECKING:
    from ergmkit.model.definition import Definition

D = TypeVar("D", bound="Definition[..., Any]")
OWN_DISTRIBUTION = "ergmkit"


class UnknownAttributeError(ModelError, AttributeError):
    """`ergmkit.terms` or `ergmkit.constraints` has no such name."""


class UnknownImportError(ModelError, ImportError):
    """The same in a `from` import, which would discard the message of an AttributeError."""


@dataclass(frozen=True, eq=False)
class Entry:
    """A name that an installed distribution offers."""

    point: EntryPoint
    distribution: str
    version: str

    @property
    def is_built_in(self) -> bool:
        return self.distribution == OWN_DISTRIBUTION

    @property
    def package(self) -> str:
        return self.point.value.partition(":")[0].partition(".")[0]

    def __str__(self) -> str:
        return f"{self.distribution} {self.version}"


@cache
def installed() -> tuple[tuple[Entry, ...], tuple[str, ...]]:
    """Every distribution's entries, and a message for each that cannot be read. Imports none."""
    entries: dict[str, list[Entry]] = {}
    unreadable = []
    for dist in distributions():
        try:
            if "[ergmkit." not in (dist.read_text("entry_points.txt") or ""):
                continue
            name, version = dist.name, dist.version
            entries.setdefault(name, [Entry(point, name, version) for point in dist.entry_points])
        except (TypeError, ValueError, OSError) as error:
            unreadable.append(f"The entry points of {dist.name} cannot be read ({error}).")
    return tuple(entry for some in entries.values() for entry in some), tuple(unreadable)


@lru_cache(maxsize=1)
def _by_name(entries: tuple[Entry, ...]) -> dict[str, list[Entry]]:
    index: dict[str, list[Entry]] = {}
    for entry in entries:
        index.setdefault(entry.point.name, []).append(entry)
    return index


def distribution_of(module: str) -> str | None:
    """The distribution that supplies a module, if it is ergmkit or a plugin."""
    package = module.partition(".")[0]
    if package == __name__.partition(".")[0]:
        return OWN_DISTRIBUTION
    return _by_package(installed()[0]).get(package)


@lru_cache(maxsize=1)
def _by_package(entries: tuple[Entry, ...]) -> dict[str, str]:
    ours = (entry for entry in reversed(entries) if entry.point.group.startswith("ergmkit."))
    return {entry.package: entry.distribution for entry in ours}


class Registry:
    """Built-ins keep their names; then come plugins, then whatever this process has defined."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self._defined: dict[str, Definition[..., Any]] = {}
        self._loaded: dict[Entry, Definition[..., Any]] = {}
        self._seen: tuple[object, ...] = ()
        self._revision = 0

    @property
    def revision(self) -> int:
        """A number that changes whenever a name may have come to mean something else."""
        if self._seen != (installed(), self._defined):
            self._seen, self._revision = (installed(), dict(self._defined)), self._revision + 1
        return self._revision

    def entries(self, name: str | None = None) -> list[Entry]:
        """What is installed, or installed under one name, with built-ins first."""
        group = f"ergmkit.{self.kind}s"
        everything = installed()[0]
        named = everything if name is None else _by_name(everything).get(name, [])
        found = (entry for entry in named if entry.point.group == group)
        return sorted(found, key=lambda entry: (not entry.is_built_in, entry.distribution))

    def names(self) -> list[str]:
        """The installed names."""
        return sorted({entry.point.name for entry in self.entries()})

    def define(self, definition: D) -> D:
        """Make a definition known to formulas. A later one of the same name replaces it."""
        if distribution_of(definition.__module__ or "") is None:
            self._defined[definition.name] = definition
        return definition

    def defined(self, names: Iterable[str]) -> dict[str, Definition[..., Any]]:
        """Those of the names that mean something in this process alone."""
        return {k: self._defined[k] for k in self._defined.keys() & names if not self.entries(k)}

    def __contains__(self, name: str) -> bool:
        return name in self._defined or bool(self.entries(name))

    def __getitem__(self, name: str) -> Definition[..., Any]:
        entries = self.entries(name)
        if not entries:
            if name not in self._defined:
                raise ModelError(self._unknown(name))
            return self._defined[name]
        if len(entries) > 1:
            if not entries[0].is_built_in:
                raise PluginError(self.clash(name))
            warnings.warn(self.clash(name), ErgmWarning, stacklevel=2)
        definition = self.load(entries[0])
        if self._defined.get(name, definition) is not definition:
            warnings.warn(
                f"The name {name!r} means the {self.kind} from {entries[0]}, not the one defined "
                f"in {self._defined[name].__module__}. To use that one, rename it.",
                ErgmWarning,
                stacklevel=2,
            )
        return definition

    def clash(self, name: str) -> str:
        """What to say of a name that several distributions offer."""
        first, *others = self.entries(name)
        rivals = " and ".join(map(str, others))
        if first.is_built_in:
            return (
                f"{rivals} offers a {self.kind} named {name!r}, but the built-in keeps that name. "
                f"To use the other, import it as {others[0].point.value}."
            )
        return (
            f"{first} and {rivals} each offer a {self.kind} named {name!r}. Uninstall all but one, "
            f"or import the one that you mean, such as {first.point.value}."
        )

    def load(self, entry: Entry) -> Definition[..., Any]:
        if entry in self._loaded:
            return self._loaded[entry]
        what = f"The {self.kind} {entry.point.name!r} from {entry}"
        try:
            definition: Definition[..., Any] = entry.point.load()
        except (Exception, SystemExit) as error:
            raise PluginError(
                f"{what} cannot be loaded ({type(error).__name__}: {error}). Update or uninstall "
                f"{entry.distribution}."
            ) from error
        if getattr(getattr(definition, "call_type", None), "__name__", "") != self.kind.title():
            raise PluginError(
                f"{what} is {definition!r}, not the definition of a {self.kind}. Decorate it with "
                f"@ergmkit.{self.kind} or @define_{self.kind}."
            )
        self._loaded[entry] = definition
        return definition

    def attribute(self, name: str) -> Any:
        """The `__getattr__` of the module that offers these names."""
        if name == "__all__":
            return [known for known in self.names() if self._is_usable(known)]
        if name in self:
            return self[name]
        if name.startswith("__"):
            raise AttributeError(name)
        caller = sys._getframe(1)
        importing = caller.f_code.co_code[caller.f_lasti] == opmap["IMPORT_FROM"]
        raise (UnknownImportError if importing else UnknownAttributeError)(self._unknown(name))

    def _is_usable(self, name: str) -> bool:
        try:
            self[name]
        except PluginError:
            return False
        return name.isidentifier()

    def _unknown(self, name: str) -> str:
        known = {other.lower(): other for other in (*self._defined, *self.names())}
        close = [known[other] for other in get_close_matches(name.lower(), known, 3, 0.7)]
        other_kind = CONSTRAINTS if self is TERMS else TERMS
        if name in other_kind:
            hint = f" It is a {other_kind.kind}: list it among the model's {other_kind.kind}s."
        else:
            hint = f" Did you mean {' or '.join(close)}?" if close else ""
        return f"There is no {self.kind} named {name!r}.{hint} `ergmkit {self.kind}s` lists all."


TERMS = Registry("term")
CONSTRAINTS = Registry("constraint")
