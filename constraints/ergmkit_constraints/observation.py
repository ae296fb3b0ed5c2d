"""The observation as a constraint."""

from ergmkit.plugin import Network, Space, define_constraint


@define_constraint(examples=("observed",))
def observed(net: Network) -> Space:
    """Only unknown dyads may change, and counts of unidentified ties must hold.

    `fit` and `impute` apply this by themselves; name it to `simulate` completions of the data.
    """
    return Space.completions(net)
