import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.imputation.studies import run

MODELS = {"plain": "edges", "<b>grades</b>": "edges + nodematch('grade')"}
OPTIONS = {"ties": 5, "nulls": 5, "repeats": 3, "draws": 4, "hide_rows": (0, 0.2), "seed": 1}


@pytest.fixture(scope="module")
def schools():
    return {f"<i>${n}$": ek.datasets.school(n, seed=n) for n in (30, 36, 44, 52, 60)}


@pytest.fixture(scope="module")
def study(schools):
    return ek.study(schools, MODELS, **OPTIONS)


def test_tables(study, schools):
    table = study.accuracy()
    assert list(table.index) == list(schools)
    assert list(table) == [*MODELS, "unknown as absent", "reciprocate"]
    assert len(study.scores) == 5 * 4 * 2 * 3
    means = study.summary()["mean"]
    assert table.loc["<i>$30$", "plain"] == pytest.approx(means["<i>$30$", "plain", 0, "overall"])
    assert study.by_missing().loc["<i>$60$", "missing_actors"].tolist() == [9 / 60, 19 / 60]
    assert study.differences("plain")["mean"].xs("ties", level="measure").notna().all()


def test_whoever_named_only_unidentified_people_is_no_nonrespondent():
    ring = [(k, (k + 1) % 8) for k in range(2, 8)]
    net = ek.Network.from_tables(ring, range(8), nonrespondents=[0], unidentified=[(1, 1)])
    networks = ek.study(net, "edges", ties=1, nulls=1, repeats=1, seed=1).networks
    assert networks[["nonrespondents", "complete_respondents"]].to_numpy().tolist() == [[1, 6]]


def test_the_regression_is_least_squares(study):
    sm = pytest.importorskip("statsmodels.api")
    x = sm.add_constant(study.networks[["nodes", "density"]] / [1000, 1])
    expected, table = (
        sm.OLS(study.accuracy("ties")["plain"], x).fit(),
        study.regression("ties").loc["plain"],
    )
    assert np.allclose(
        table[["estimate", "se", "p_value"]].T, [expected.params, expected.bse, expected.pvalues]
    )
    assert table["r_squared"].iloc[0] == pytest.approx(expected.rsquared)


def test_the_report_is_self_contained_and_keeps_names_as_text(study, tmp_path):
    page = study.to_html(tmp_path / "report.html", title="<script>")
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == page
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"] * 3
    assert "&lt;b&gt;grades" in page and not re.search("<(b|i|script)>", page)


def test_a_failing_school_loses_no_other(schools, study):
    name, net = next(iter(schools.items()))
    broken = replace(net, nodes=net.nodes.drop(columns="grade"))
    with pytest.warns(ek.ErgmWarning, match="2 of 8 pieces"), ThreadPoolExecutor(2) as executor:
        partial = ek.study({"broken": broken, name: net}, MODELS, executor=executor, **OPTIONS)
    assert set(partial.failures["network"]) == {"broken"}
    pd.testing.assert_series_equal(partial.accuracy().loc[name], study.accuracy().loc[name])
    assert "pieces failed" in partial.to_html() and "Failed: broken" in repr(partial)


def test_a_killed_study_resumes(schools, study, tmp_path, monkeypatch):
    calls = []

    def dying(*arguments, **options):
        calls.append(options)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return ek.hope(*arguments, **options)

    monkeypatch.setattr(run, "hope", dying)
    two = dict(list(schools.items())[:2])
    with pytest.raises(KeyboardInterrupt):
        ek.study(two, MODELS, folder=tmp_path, workers=2, **OPTIONS)
    resumed = ek.study(two, MODELS, folder=tmp_path, workers=1, **OPTIONS)
    assert len(calls) == 8 + 1
    pd.testing.assert_frame_equal(resumed.scores, study.scores[:48], check_exact=True)


def test_dask_gives_the_serial_result(schools):
    distributed = pytest.importorskip("distributed")
    two = dict(list(schools.items())[:2])
    models = {"mutual": ek.Model("edges + mutual", "bd(by='sex', maxout=5)")}
    options = OPTIONS | {"hide_rows": 0, "repeats": 2}
    cluster = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **cluster) as local,
        local.get_client() as client,
    ):
        remote = ek.study(two, models, executor=client.get_executor(), **options)
    serial = ek.study(two, models, **options)
    pd.testing.assert_frame_equal(remote.scores, serial.scores, check_exact=True)


def test_the_nested_models_end_in_the_synthetic_schools_model():
    models = ek.nested_models(affiliations=("race", "classes", "clubs", "teams"), decay=0.25)
    assert [len(model.terms) for model in models.values()] == [1, 2, 4, 8, 9]
    assert models["5 closure"] == ek.datasets.school_model()
    assert "it's" in repr(ek.nested_models(sex="it's")["1 density"]).replace("\\", "")
