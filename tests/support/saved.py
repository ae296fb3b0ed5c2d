"""Comparing results field by field, so that a field which is not saved fails a test."""

import dataclasses
from collections.abc import Mapping

import numpy as np
import pandas as pd

import ergmkit as ek
from ergmkit.plugin import DyadSet


def reloaded(result, folder):
    result.save(folder / "result.ergmkit")
    return ek.load(folder / "result.ergmkit")


def assert_same(found, expected):
    if isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(found, expected, check_exact=True)
    elif isinstance(expected, pd.Series):
        pd.testing.assert_series_equal(found, expected, check_exact=True)
    elif isinstance(expected, DyadSet):
        assert np.array_equal(found.pairs(), expected.pairs())
    elif isinstance(expected, np.ndarray | float):
        np.testing.assert_array_equal(found, expected)
    elif dataclasses.is_dataclass(expected) and not isinstance(expected, ek.Model):
        assert type(found) is type(expected)
        for field in dataclasses.fields(expected):
            assert_same(getattr(found, field.name), getattr(expected, field.name))
    elif isinstance(expected, Mapping):
        assert_same(tuple(found.items()), tuple(expected.items()))
    elif isinstance(expected, tuple):
        for pair in zip(found, expected, strict=True):
            assert_same(*pair)
    else:
        assert found == expected
