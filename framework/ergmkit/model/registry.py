"""Names to definitions, found through entry points and loaded on first use."""

from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from ergmkit.errors import ModelError
from ergmkit.model.definition import Definition


class Registry:
    def __init__(self, kind: str) -> None:
        self.kind = kind

    @cached_property
    def _entries(self) -> dict[str, EntryPoint]:
        return {entry.name: entry for entry in entry_points(group=f"ergmkit.{self.kind}s")}

    def names(self) -> list[str]:
        return sorted(self._entries)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> Definition[..., Any]:
        if name not in self._entries:
            raise ModelError(f"There is no {self.kind} named {name!r}.")
        definition: Definition[..., Any] = self._entries[name].load()
        return definition


TERMS = Registry("term")
CONSTRAINTS = Registry("constraint")
