"""The term reference and the lists for type checkers follow the registry."""

import runpy
from pathlib import Path

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "term_reference.py"))


def test_generated_files_are_current():
    files = TOOL["generated"]().items()
    stale = [path.name for path, text in files if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run python tools/term_reference.py"


def test_every_term_has_a_formula_and_an_example():
    for term in TOOL["definitions"]("terms"):
        if TOOL["section_of"](term) in TOOL["FAMILIES"]:
            assert "Formula: " in term.__doc__, term
            assert term.examples, term


def test_every_term_of_r_is_there(shared):
    rows = (shared / "reference" / "term-list.txt").read_text().splitlines()
    wanted = {row.split("\t")[1].replace(".", "_") for row in rows if row.startswith("term\t")}
    assert len(wanted) > 100
    assert wanted <= {entry.name for entry in TOOL["entry_points"]("terms")}
