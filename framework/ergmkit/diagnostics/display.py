"""Titled tables, for terminals and notebooks."""

from __future__ import annotations

import html
import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator

import pandas as pd


def as_text(table: pd.DataFrame, **places: int) -> pd.DataFrame:
    """Each column with the given decimal places, or enough to compare its values by eye."""

    def column_text(column: pd.Series) -> pd.Series:
        known = column.dropna()
        suited = 0 if (known % 1 == 0).all() else 1 if known.abs().max() >= 1000 else 2
        layout = f"z.{places.get(str(column.name), suited)}f"
        return column.map(lambda value: "" if math.isnan(value) else format(value, layout))

    return table.apply(column_text)


class Report(ABC):
    @abstractmethod
    def _parts(self) -> Iterator[str | tuple[str, pd.DataFrame]]:
        """Paragraphs, and tables of text with their titles."""

    def __repr__(self) -> str:
        return "\n\n".join(
            textwrap.fill(part, 100) if isinstance(part, str) else _titled_text(*part)
            for part in self._parts()
        )

    def _repr_html_(self) -> str:
        parts = (
            f"<p>{html.escape(part)}</p>" if isinstance(part, str) else _titled_html(*part)
            for part in self._parts()
        )
        return f"<div>{''.join(parts)}</div>"


def _titled_text(title: str, table: pd.DataFrame) -> str:
    return f"{title}\n{table.to_string(index_names=False)}"


def _titled_html(title: str, table: pd.DataFrame) -> str:
    cells = table.to_html(escape=True, index_names=False)
    return f"<details open><summary><b>{html.escape(title)}</b></summary>{cells}</details>"
