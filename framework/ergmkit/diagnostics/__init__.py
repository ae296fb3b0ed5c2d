"""Checks on a fit, and results for papers: chains, goodness of fit, plots and tables."""
