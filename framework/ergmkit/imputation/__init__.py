"""Multiple imputation of unknown ties, pooling, and scoring on held-out ties."""
