"""A model's statistics on a network."""

from functools import lru_cache

import pandas as pd

from ergmkit.core.measure import measure
from ergmkit.model.binding import bind
from ergmkit.model.model import ModelLike
from ergmkit.network.network import Network


def statistics(model: ModelLike, net: Network) -> pd.Series:
    """The statistics of the ties known to exist, with R's names in R's order."""
    bound = bind(model, net)
    return pd.Series(measure(bound.terms, net), _index(bound.stat_names).view(), copy=False)


@lru_cache(maxsize=64)
def _index(names: tuple[str, ...]) -> pd.Index:
    """It takes longer to make than many a statistic. Share only views, as an index has a name."""
    return pd.Index(list(names))
