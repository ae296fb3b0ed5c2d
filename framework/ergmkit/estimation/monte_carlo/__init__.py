"""Monte Carlo maximum likelihood: steer into the right region, then take Newton steps."""

from ergmkit.estimation.monte_carlo.search import maximize_likelihood

__all__ = ["maximize_likelihood"]
