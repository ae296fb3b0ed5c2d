"""Estimators, likelihoods and checks that an estimate exists."""
