"""Names and values against those recorded from R's ergm."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import ergmkit as ek
from support.reference import reference_network

LOCAL = Path(__file__).parents[1] / "data"
network = cache(reference_network)


def cases_in(folder):
    return json.loads((folder / "reference" / "terms.json").read_text(encoding="utf-8"))


def check(folder, case):
    found = ek.statistics(case["formula"], network(folder, case["data"]))
    where = f"{case['formula']} on {case['data']}"
    assert list(found.index) == case["names"], where
    rtol = 1e-7 if case["formula"].startswith("Prod") else 1e-9  # R goes by way of logarithms
    np.testing.assert_allclose(found, case["values"], rtol=rtol, atol=1e-9, err_msg=where)


@pytest.mark.parametrize("case", cases_in(LOCAL), ids=lambda c: f"{c['data'][7:]}-{c['formula']}")
def test_synthetic_networks(case):
    check(LOCAL, case)


def test_published_networks(shared):
    cases = [case for case in cases_in(shared) if not case["data"].startswith("random_")]
    assert len(cases) > 200
    for case in cases:
        check(shared, case)
