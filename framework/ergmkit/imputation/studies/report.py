"""A study as one HTML page that needs no other file."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING

import pandas as pd

from ergmkit.errors import DataError
from ergmkit.imputation.hope.result import interval_text
from ergmkit.imputation.studies.figures import TITLES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ergmkit.imputation.studies.result import Study

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 66rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc }
h3 { font-size: 1rem; margin-bottom: .3rem }
img { width: 100% }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #e3e3e3; vertical-align: top }
td, thead th { text-align: right; white-space: nowrap }
tbody th, .text td, .text thead th { text-align: left }
.text td:last-child { white-space: normal }
thead tr:last-child th { border-bottom: 1px solid #555 }
.warning { border-left: 4px solid #D55E00; padding: .4rem .8rem; background: #fdf3ec }
summary { cursor: pointer; margin: .4rem 0; font-weight: 600 }
"""


def page(study: Study, title: str) -> str:
    body = [*_opening(study), *(_findings(study) if len(study.scores) else ()), *_inputs(study)]
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1>\n" + "\n".join(body) + "\n</body></html>\n"
    )


def _opening(study: Study) -> Iterator[str]:
    settings = study.settings
    hidden = f"{settings['ties']} known ties and {settings['nulls']} known non-ties"
    if settings["folds"]:
        hidden = f"each of {settings['folds']} folds of the {settings['by']} in turn"
    yield (
        f"<p>Each of {settings['repeats']} repeats hid {hidden}, fitted the model to the rest and "
        f"made {settings['draws']} imputations. Accuracy is the share of the hidden dyads that an "
        "imputation gets right. On one network, all models and baselines have the same splits.</p>"
    )
    if len(study.failures):
        yield '<p class="warning">These pieces failed, and are left out of everything below.</p>'
        yield _table(study.failures, is_text=True)
    if unconverged := int((~study.scores["converged"].astype(bool)).sum()):
        yield f'<p class="warning">{unconverged} refits did not converge, and are included.</p>'


def _findings(study: Study) -> Iterator[str]:
    last, least = list(study.models)[-1], study.scores["hide_rows"].min()
    yield "<h2>Accuracy by model and network</h2>"
    if least:
        yield f"<p>The rows of {least:.0%} of the complete respondents were hidden too.</p>"
    yield _figure(study.plot_models(), "Accuracy by model and network; baselines are shaded")
    yield (
        "<p>Accuracy rewards confident guesses, such as the baselines' (shaded). The log score "
        "judges the probabilities themselves. Means cover the networks that have every score.</p>"
    )
    for measure, title in (TITLES | {"log_score": "Log score (lower is better)"}).items():
        table = study.accuracy(measure)
        means = table.dropna().mean().to_frame("Mean").T
        yield f"<h3>{title}</h3>{_table(pd.concat([table, means]) if len(table) > 1 else table)}"

    yield "<h2>Accuracy against the share of missing actors</h2>"
    yield f"<p>For “{escape(last)}”. Missing actors did not respond, or had their rows hidden.</p>"
    yield _figure(study.plot_missing(), "Accuracy against the share of missing actors")
    yield f"<details><summary>Table</summary>{_table(study.by_missing())}</details>"

    yield "<h2>Accuracy against size and density</h2>"
    yield f"<p>The figure shows “{escape(last)}”. Each network counts once in a regression.</p>"
    yield _figure(study.plot_size(), "Overall accuracy against size and density")
    try:
        yield _table(study.regression())
    except DataError as too_few:
        yield f"<p>{escape(str(too_few))}</p>"

    yield "<h2>All measures</h2>"
    yield (
        "<p>Means and 95% margins over the repeats. Lower is better for the Brier score, the log "
        "score and the error in degrees.</p>"
    )
    for network, table in interval_text(study.summary()).groupby(level="network", sort=False):
        rows = _table(table.droplevel("network"))
        yield f"<details><summary>{escape(str(network))}</summary>{rows}</details>"


def _inputs(study: Study) -> Iterator[str]:
    yield "<h2>Networks</h2>"
    yield _table(study.networks, places=4)
    yield "<h2>Models</h2>"
    rows = [(name, repr(m.constraints), repr(m.terms)) for name, m in study.models.items()]
    yield _table(pd.DataFrame(rows, columns=["model", "constraints", "terms"]), is_text=True)


def _table(table: pd.DataFrame, places: int = 3, is_text: bool = False) -> str:
    cells = table.rename_axis(columns=None).to_html(
        float_format=f"{{:z.{places}f}}".format,
        na_rep="–",
        border=0,
        index=not is_text,
        index_names=table.index.nlevels > 1,
        classes="text" if is_text else None,
    )
    return f'<div class="wide">{cells}</div>'


def _figure(figure: Figure, description: str) -> str:
    from matplotlib import pyplot

    drawing = io.BytesIO()
    with pyplot.rc_context({"svg.hashsalt": "ergmkit"}):  # the same study gives the same page
        figure.savefig(drawing, format="svg", metadata={"Date": None})
    pyplot.close(figure)
    data = base64.b64encode(drawing.getvalue()).decode()
    return f'<img alt="{description}" src="data:image/svg+xml;base64,{data}">'
