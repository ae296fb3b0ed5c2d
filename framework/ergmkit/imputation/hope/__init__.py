"""Held-out predictive evaluation: hide known dyads, refit, impute, and score."""
