"""Log-likelihoods, and comparisons between fits."""
