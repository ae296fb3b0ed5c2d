"""The bias study, on a model that needs no Monte Carlo fits."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.designs import Egocentric, NodeSample, NonResponse, Snowball, bias_study
from support.populations import people

MODEL, TRUTH = "edges + nodematch('party')", [-4.5, 1.0]
DESIGNS = {
    "poll $1$": Egocentric(60, bias={"party": {"blue": 3}}),
    "snowball": Snowball(8, 2),
    "silence": NonResponse(0.5),
}


@pytest.fixture(scope="module")
def study():
    return bias_study(MODEL, people(200), TRUTH, DESIGNS, 30, seed=1, workers=1)


def test_correct_estimators_cover_and_naive_ones_do_not(study):
    correct, naive = (study.table.xs(kind, level="estimator") for kind in ("correct", "naive"))
    assert (study.table["fits"] == 30).all()
    assert correct["coverage"].between(*study.coverage_band()).all()
    assert (correct["bias"].abs() < 4 * correct["bias_se"]).all()
    assert (naive.xs("edges", level="coefficient")["coverage"] < 0.5).all()
    assert naive.loc[("silence", "edges"), "bias"] == pytest.approx(np.log(0.75), abs=0.07)


def test_the_table_summarises_the_estimates(study):
    rows = study.estimates.query(
        "design == 'snowball' and estimator == 'correct' and coefficient == 'nodematch.party'"
    )
    error, cell = rows["estimate"] - 1, study.table.loc["snowball", "correct", "nodematch.party"]
    expected = [
        1,
        error.mean(),
        np.sqrt((error**2).mean()),
        (abs(error) < 1.96 * rows["se"]).mean(),
    ]
    assert cell[["true", "bias", "rmse", "coverage"]].tolist() == pytest.approx(expected)


def test_it_prints_and_plots(study, tmp_path):
    pyplot = pytest.importorskip("matplotlib.pyplot")
    assert "nodematch.party" in repr(study)
    figure = study.plot()
    figure.savefig(tmp_path / "study.png")
    drawn = figure.axes[0].containers[0][0].get_xdata()
    pyplot.close(figure)
    assert list(drawn) == study.table.xs(("correct", "edges"), level=[1, 2])["bias"].tolist()


def test_processes_and_resuming_change_nothing(study, tmp_path):
    arguments = MODEL, people(200), TRUTH, {"snowball": DESIGNS["snowball"]}
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        bias_study(*arguments, 2, seed=1, executor=executor, folder=tmp_path)
    again = bias_study(*arguments, 3, seed=1, folder=tmp_path, workers=2)
    assert len(list(tmp_path.iterdir())) == 3 * 2  # none was made twice
    wanted = study.estimates.query("design == 'snowball' and replicate < 3")
    pd.testing.assert_frame_equal(again.estimates, wanted.reset_index(drop=True))


def test_failed_fits_are_counted_and_explained():
    design = NodeSample(40, population="unknown")
    study = bias_study("edges + degree(1)", people(60), [-3, 0.3], design, 2, seed=1)
    assert study.table["fits"].tolist() == [0, 0, 2, 2]
    assert "2 correct fits failed. Most often: degree(1) cannot" in repr(study)


def test_a_study_in_which_nothing_works_is_an_error():
    with pytest.raises(ek.EstimationError, match="cannot be drawn from 20 nodes"):
        bias_study("edges", people(20), [-2], NodeSample(50), 2, seed=1)
