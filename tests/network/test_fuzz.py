"""Damaged files give a network or an ErgmError, and nothing else."""

import os
import re
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ergmkit as ek

PIECES = [
    *(
        "",
        " ",
        "\n",
        ",",
        ";",
        "\t",
        '"',
        "'",
        "0",
        "1",
        "2",
        "-1",
        "9",
        "1e999",
        "9" * 30,
        "NA",
        "é",
    ),
    *("id", "source", "*Edges", "*Vertices", "*Matrix", "*Partition", "data:", "labels:", "nm=2"),
    *("labels embedded", "nr=2", "upperhalf", "nl2", "!", "null", "[]", "{}", "true", "\0", "²"),
]
edits = st.lists(
    st.tuples(st.integers(0, 2000), st.integers(0, 3), st.sampled_from(PIECES)),
    min_size=1,
    max_size=3,
)
NET = ek.Network.from_tables(
    [(1, 2), (2, 3), (3, 1)],
    {"id": [1, 2, 3, 4], "sex": list("FFMM"), "clubs": [{1}, set(), {2}, None]},
    nonrespondents=[4],
    unidentified={"source": [1], "count": [1], "sex": ["M"]},
    covariates={"km": np.eye(4)},
)
CASES = [
    *(
        (f"a.{suffix}", None, f"a.{suffix}")
        for suffix in ("csv", "net", "dl", "dat", "gml", "graphml")
    ),
    *(("a.csv", layout, "a.csv") for layout in ("matrix", "nominations")),
    *(("a", None, f"a/{name}") for name in ("nodes.csv", "missing.csv", "ergmkit.json")),
    ("a.dat", None, "a.dat.ergmkit.json"),
]


@pytest.mark.parametrize(("name", "layout", "damaged"), CASES)
def test_damaged_files(name, layout, damaged):
    @settings(max_examples=int(os.environ.get("EXAMPLES", 20)), deadline=None, derandomize=True)
    @given(edits, st.booleans())
    def check(changes, with_notes):
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore", ek.ErgmWarning)
            path, file = ek.write(NET, Path(folder, name), format=layout), Path(folder, damaged)
            tokens = re.findall(r"\w+|\W", file.read_text(encoding="utf-8"))
            for place, length, piece in changes:
                start = place % len(tokens)
                tokens[start : start + length] = [piece]
            file.write_text("".join(tokens), encoding="utf-8")
            for notes in [] if with_notes else list(Path(folder).rglob("*ergmkit.json")):
                notes.unlink()
            try:
                net = ek.read(path)
            except ek.ErgmError:
                return
        assert net.ids.is_unique
        assert net.dyads.contains(*net.ties.T).all()
        assert not net.unknown.contains(*net.ties.T).any()

    check()
