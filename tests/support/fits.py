"""Fits at chosen coefficients, for testing what comes after estimation."""

import numpy as np

import ergmkit as ek
from ergmkit.estimation.problem import Estimate
from ergmkit.model.binding import bind


def fit_at(model, net, coef, variance=0.0):
    bound, theta = bind(model, net), np.array(coef, float)
    unit = np.eye(np.isfinite(theta).sum())
    estimate = Estimate(theta, variance * unit, 0 * unit, np.zeros(len(unit)), 0.0, True)
    fixed = np.where(np.isfinite(theta), np.nan, theta)
    return ek.Fit(bound.model, net, estimate, "mle", 0, bound.coef_names, fixed, bound.is_offset)
