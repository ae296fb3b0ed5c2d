"""Checks for the authors of terms and constraints, and exact answers on small networks."""

from ergmkit.testing.constraints import check_constraint
from ergmkit.testing.enumeration import Enumeration, enumerate_graphs
from ergmkit.testing.examples import Example, example_network, examples
from ergmkit.testing.terms import check_term

__all__ = [
    "Enumeration",
    "Example",
    "check_constraint",
    "check_term",
    "enumerate_graphs",
    "example_network",
    "examples",
]
