"""What terms and constraints may ask of the bound terms that they are built from."""

from collections.abc import Callable, Sequence
from functools import partial

from numpy.typing import ArrayLike

from ergmkit.arrays import Floats
from ergmkit.core.measure import lone_changes
from ergmkit.model.term import BoundTerm
from ergmkit.network.network import Network


def changes_from_empty(terms: Sequence[BoundTerm], net: Network) -> Callable[[ArrayLike], Floats]:
    """A function from (tail, head) rows to the effect of each as the graph's only tie."""
    return partial(lone_changes, terms, net)
