"""Running chains: tuning, thinning, threads and simulation."""
