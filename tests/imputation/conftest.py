import pytest

import ergmkit as ek


@pytest.fixture(scope="session")
def school():
    return ek.datasets.school(70, seed=2, unidentified=0.04, off_roster=0.03)


@pytest.fixture(scope="session")
def model():
    return ek.Model("edges + mutual + nodematch('grade') + gwesp(0.25)", "bd(by='sex', maxout=5)")


@pytest.fixture(scope="session")
def fit(model, school):
    return ek.fit(model, school, seed=1)


@pytest.fixture(scope="session")
def imputed(fit):
    return ek.impute(fit, 60, seed=1)
