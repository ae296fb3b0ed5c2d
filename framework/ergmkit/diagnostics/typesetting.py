"""A table of models as text, Markdown, LaTeX and HTML, in which users' text stays text."""

from __future__ import annotations

import html
import os
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ergmkit.atomic import write_text
from ergmkit.errors import ModelError, listing

_LATEX = str.maketrans(
    {
        **{symbol: f"\\{symbol}" for symbol in "&%$#_{}"},
        **{symbol: f"{{{symbol}}}" for symbol in "[]*"},  # they would be read as options of \\
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


@dataclass(frozen=True)
class Cell:
    """A number, its stars, and its standard error or interval."""

    value: str = ""
    stars: str = ""
    spread: str = ""

    def __str__(self) -> str:
        return f"{self.value}{self.stars} {self.spread}".strip()


Row = tuple[str, tuple[Cell, ...]]


@dataclass(frozen=True, repr=False)
class ModelTable:
    """A column for each fit. Printing gives text, and a notebook shows HTML."""

    titles: tuple[str, ...]
    coefficients: tuple[Row, ...]
    measures: tuple[Row, ...]
    notes: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """The cells as text. The numbers themselves are in each fit's `summary().table`."""
        rows = self.coefficients + self.measures
        cells = [[str(cell) for cell in cells] for _, cells in rows]
        return pd.DataFrame(cells, [label for label, _ in rows], list(self.titles))

    def to_text(self) -> str:
        rows = self.coefficients + self.measures
        labels = ["", *(label for label, _ in rows)]
        columns = [[label.ljust(max(map(len, labels))) for label in labels]]
        for k, title in enumerate(self.titles):
            columns.append(_aligned(title, [cells[k] for _, cells in rows]))
        head, *lines = ("   ".join(line) for line in zip(*columns, strict=True))
        rule, split = "-" * len(head), len(self.coefficients)
        body = [head, rule, *lines[:split], rule, *lines[split:], rule, *self.notes]
        return "\n".join(line.rstrip() for line in body) + "\n"

    def to_markdown(self) -> str:
        def line(cells: Iterable[object]) -> str:
            return "| " + " | ".join(_markdown(str(cell)) for cell in cells) + " |"

        rows = (line([label, *cells]) for label, cells in self.coefficients + self.measures)
        rule = "|:--" + "|--:" * len(self.titles) + "|"
        notes = _markdown(" ".join(self.notes))
        return "\n".join([line(["", *self.titles]), rule, *rows, "", notes]) + "\n"

    def to_latex(self) -> str:
        """A `tabular` that needs the package booktabs."""

        def lines(rows: Sequence[Row]) -> list[str]:
            return [
                " & ".join([label.translate(_LATEX), *map(_latex_cell, cells)]) + r" \\"
                for label, cells in rows
            ]

        width = 1 + 2 * len(self.titles)
        titles = (rf"\multicolumn{{2}}{{c}}{{{title.translate(_LATEX)}}}" for title in self.titles)
        body = [
            r"\begin{tabular}{l" + r"r@{}l" * len(self.titles) + "}",
            r"\toprule",
            " & ".join(["", *titles]) + r" \\",
            *(r"\midrule", *lines(self.coefficients), r"\midrule", *lines(self.measures)),
            r"\bottomrule",
            *(
                rf"\multicolumn{{{width}}}{{l}}{{\footnotesize {line.translate(_LATEX)}}} \\"
                for note in self.notes
                for line in textwrap.wrap(note, 60)  # a long cell would stretch the last column
            ),
            r"\end{tabular}",
        ]
        return "\n".join(body) + "\n"

    def to_html(self) -> str:
        def section(rows: Sequence[Row]) -> str:
            lines = (
                f'<tr><th style="text-align:left">{_html(label)}</th>'
                f"{''.join(map(_html_cell, cells))}</tr>\n"
                for label, cells in rows
            )
            return f'<tbody style="border-top:1px solid">\n{"".join(lines)}</tbody>\n'

        titles = "".join(
            f'<th colspan="2" style="text-align:center">{_html(t)}</th>' for t in self.titles
        )
        return (
            f'<table style="border-collapse:collapse">\n<thead><tr><th></th>{titles}</tr></thead>\n'
            f"{section(self.coefficients)}{section(self.measures)}"
            f'<tfoot style="border-top:1px solid"><tr><td colspan="{1 + 2 * len(self.titles)}" '
            f'style="text-align:left">{"<br>".join(map(_html, self.notes))}</td></tr></tfoot>\n'
            "</table>\n"
        )

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write .txt, .md, .tex or .html, as the name says."""
        forms = {
            ".txt": self.to_text,
            ".md": self.to_markdown,
            ".tex": self.to_latex,
            ".html": self.to_html,
        }
        if (form := forms.get(Path(path).suffix.lower())) is None:
            raise ModelError(f"Cannot tell the format of {path}. End it in {listing(forms)}.")
        write_text(path, form())

    def __repr__(self) -> str:
        return self.to_text().rstrip()

    def _repr_html_(self) -> str:
        return self.to_html()


def _aligned(title: str, cells: Sequence[Cell]) -> list[str]:
    value, stars, spread = (
        max(len(getattr(cell, part)) for cell in cells) for part in ("value", "stars", "spread")
    )
    lines = [f"{c.value:>{value}}{c.stars:<{stars}} {c.spread:<{spread}}" for c in cells]
    return [line.center(max(len(title), len(lines[0]))) for line in [title, *lines]]


def _markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|])", r"\\\1", html.escape(text, quote=False))
    return escaped.replace("$", "&#36;").replace("~", "&#126;")


def _html(text: str) -> str:
    return html.escape(text).encode("ascii", "xmlcharrefreplace").decode()


def _latex_cell(cell: Cell) -> str:
    def numbers(text: str) -> str:
        return text.replace("-", "$-$").replace("Inf", r"$\infty$").replace("$$", "")

    stars = f"$^{{{cell.stars}}}$" if cell.stars else ""
    return f"{numbers(cell.value)} & {stars}" + rf"\ {numbers(cell.spread)}" * bool(cell.spread)


def _html_cell(cell: Cell) -> str:
    value, spread = (text.replace("-", "&minus;") for text in (cell.value, cell.spread))
    return (
        f'<td style="text-align:right;padding:0.2em 0 0.2em 1em">{value}</td>'
        f'<td style="text-align:left;padding-left:0">{cell.stars} {spread}</td>'
    )
