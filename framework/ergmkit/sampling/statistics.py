"""A model's statistics on a network."""

import pandas as pd

from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.model.binding import bind
from ergmkit.model.model import ModelLike
from ergmkit.network.network import Network


def statistics(model: ModelLike, net: Network) -> pd.Series:
    """The statistics of the ties known to exist, with R's names in R's order."""
    bound = bind(model, net)
    return pd.Series(Chain(Plan(bound.terms, net)).statistics, list(bound.stat_names))
