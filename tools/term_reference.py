"""Write what is derived from the registry: docs/terms.md and the lists that type checkers read.

Run `python tools/term_reference.py` after changing a built-in term or constraint.
"""

import inspect
import tomllib
from collections import defaultdict
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import Any

from ergmkit.model.definition import ALL_KINDS, Definition

ROOT = Path(__file__).resolve().parents[1]
NOTICE = "Written by tools/term_reference.py. Edit the source, and run it again."
INTRODUCTION = """\
# Terms, operators and constraints

Each entry can be written in a formula, as in its examples, or imported from `ergmkit.terms` or
`ergmkit.constraints`. In Python, a dot in a name becomes `_`, and `from` and `lambda` gain one.
[Attributes](attributes.md) explains `attr`, `levels`, `na` and dyadic covariates, and
[Coming from R](from-r.md) lists the differences from R's ergm.

| Symbol | Meaning |
|---|---|
| y_ij | 1 if there is a tie from i to j. In a bipartite network, i is in the first mode. |
| Σ | Without a subscript, the sum over dyads: ordered pairs if directed, else each pair once. |
| [ ] | 1 if the condition holds, else 0. |
| x_i, x_ij | An attribute of a node, or a covariate of a dyad. |
| d_i, in_i, out_i | Degree, in-degree and out-degree. |
| s_ij | The number of partners that i and j share. |
| C(n, k) | The number of ways to choose k of n. |
"""
FAMILIES = {
    "Counts of ties": ["density", "reciprocity"],
    "Node attributes": ["activity", "homophily", "mixing", "differences", "diversity", "actors"],
    "Dyadic covariates": ["covariates"],
    "Degrees": [
        "degrees",
        "degree_ranges",
        "degree_weights",
        "stars",
        "isolation",
        "assortativity",
    ],
    "Closure": ["shared_partners", "triangles", "triads", "paths"],
    "Bipartite configurations": ["bipartite_partners", "mixed_stars"],
}

Named = dict[Definition[..., Any], list[str]]


def entry_points(kind: str) -> list[EntryPoint]:
    """This project's own, whatever plugins are installed beside it."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    group = f"ergmkit.{kind}"
    return [EntryPoint(*item, group) for item in sorted(project["entry-points"][group].items())]


def definitions(kind: str) -> Named:
    names: Named = defaultdict(list)
    for entry in entry_points(kind):
        names[entry.load()].append(entry.name)
    return names


def section_of(term: Definition[..., Any]) -> str:
    module = term.function.__module__.split(".")[1]
    homes = (title for title, modules in FAMILIES.items() if module in modules)
    return next(homes, "Operators" if module == "operators" else "Other terms")


def described(definition: Definition[..., Any], names: list[str]) -> str:
    signature = inspect.signature(definition)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    own = definition.function.__name__
    call = f"{own}{inspect.Signature(bare)}"
    text, _, formula = (inspect.getdoc(definition.function) or "").partition("\nFormula: ")
    facts = {
        "Formula": formula and f"`{' '.join(formula.split())}`",
        "Networks": "all" if definition.networks == ALL_KINDS else ", ".join(definition.networks),
        "Other names": ", ".join(f"`{name}`" for name in names if name != own),
        "Examples": ", ".join(f"`{example}`" for example in definition.examples),
    }
    listed = "".join(f"- {key}: {value}\n" for key, value in facts.items() if value)
    return f"### {definition.name}\n\n`{call}`\n\n{text.strip()}\n\n{listed}"


def reference() -> str:
    sections: dict[str, Named] = {title: {} for title in (*FAMILIES, "Other terms", "Operators")}
    for term, names in definitions("terms").items():
        sections[section_of(term)][term] = names
    sections["Constraints"] = definitions("constraints")
    index, body = ["| Section | Entries |", "|---|---|"], []
    for title, members in sections.items():
        if not members:
            continue
        ordered = sorted(members, key=lambda member: (member.name.lower(), member.name))
        link = f"[{title}](#{title.lower().replace(' ', '-')})"
        index.append(f"| {link} | {', '.join(member.name for member in ordered)} |")
        body += [f"## {title}\n", *(described(member, members[member]) for member in ordered)]
    return "\n".join([f"<!-- {NOTICE} -->", INTRODUCTION, "\n".join(index) + "\n", *body])


def catalog(kind: str) -> str:
    entries = entry_points(kind)
    imports = "".join(f"from {e.module} import {e.attr} as {e.name}\n" for e in entries)
    exported = "".join(f'    "{entry.name}",\n' for entry in entries)
    return f"# {NOTICE}\n# ruff: noqa\n\n{imports}\n__all__ = [\n{exported}]\n"


def generated() -> dict[Path, str]:
    return {
        ROOT / "docs/terms.md": reference(),
        ROOT / "terms/ergmkit_terms/catalog.pyi": catalog("terms"),
        ROOT / "constraints/ergmkit_constraints/catalog.pyi": catalog("constraints"),
    }


if __name__ == "__main__":
    for path, content in generated().items():
        path.write_text(content, encoding="utf-8")
