import matplotlib
import pytest
from matplotlib import pyplot

import ergmkit as ek

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="session")
def school_fit():
    model = ek.Model("edges + mutual + nodematch('grade') + gwesp(0.25)", "bd(by='sex', maxout=5)")
    return ek.fit(model, ek.datasets.school(50, seed=1), seed=1)
