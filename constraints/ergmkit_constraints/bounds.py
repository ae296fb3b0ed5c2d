"""Bounds on degrees."""

from dataclasses import replace
from typing import Any, Literal

from ergmkit.plugin import (
    UNBOUNDED,
    DataError,
    DegreeBounds,
    ModelError,
    Network,
    Space,
    define_constraint,
    describe_cells,
)
from ergmkit_constraints import groups as grouping
from ergmkit_constraints.groups import Groups
from ergmkit_constraints.limits import limit_table
from ergmkit_constraints.reported import least_caps


@define_constraint(
    examples=(
        "bd(maxout=2, excess='allow')",
        "bd(by='team', maxout=1, excess='allow')",
        "bd(by='flag', maxout=list('TRUE'=1), excess='allow')",
    )
)
def bd(
    net: Network,
    attribs: Any = None,
    maxout: Any = None,
    maxin: Any = None,
    minout: Any = None,
    minin: Any = None,
    *,
    by: Any = None,
    na: object = None,
    excess: str = "error",
) -> Space:
    """Bound how many ties each node sends or receives, in all or with each group of nodes.

    `by` names the attributes that make the groups; a set-valued one makes groups that overlap.
    `attribs` gives them as a logical matrix of nodes × groups instead. A limit is one number, one
    for each node, a matrix of nodes × groups, the name of an attribute, or a dict of such limits
    by group; NA is no limit. Undirected networks use `minout` and `maxout`.

    Nodes that lack the attribute are an error, unless `na="level"` makes them a group,
    `na="never"` leaves ties with them uncounted, or `na` names the group to put them in. Data above
    a maximum are an error, unless `excess="allow"` raises the maximums of just those nodes to what
    they reported.
    """
    if excess not in ("error", "allow"):
        raise ModelError(f"`excess` is 'error' or 'allow', not {excess!r}.")
    if not net.directed and (maxin is not None or minin is not None):
        raise ModelError("An undirected network has no in-degrees. Use `minout` and `maxout`.")
    groups = _groups(net, attribs, by, na)
    sides: list[tuple[Literal["out", "in"], Any, Any]] = [
        ("out", minout, maxout),
        ("in", minin, maxin),
    ]
    bounds = [
        DegreeBounds(
            groups.members,
            groups.labels,
            limit_table(net, groups, least, f"min{side}", 0),
            limit_table(net, groups, most, f"max{side}", UNBOUNDED),
            side,
        )
        for side, least, most in sides
        if least is not None or most is not None
    ]
    if not bounds:
        raise ModelError("No limit is given. Set `maxout`, `maxin`, `minout` or `minin`.")
    return Space(bounds=tuple(_admitting(net, own, excess) for own in bounds if groups.levels))


def _groups(net: Network, attribs: Any, by: Any, na: object) -> Groups:
    if by is not None and attribs is not None:
        raise ModelError("`by` and `attribs` both give the groups. Keep one.")
    if isinstance(attribs, str):
        attribs, by = None, attribs
    if by is not None:
        return grouping.from_attribute(net, by, na)
    return grouping.everyone(net) if attribs is None else grouping.from_matrix(net, attribs)


def _admitting(net: Network, bounds: DegreeBounds, excess: str) -> DegreeBounds:
    if (crossed := bounds.low > bounds.high).any():
        cells = describe_cells(net, bounds, crossed, bounds.low, bounds.high)
        raise DataError(f"The minimum exceeds the maximum for {cells}. Lower it.")
    needed = least_caps(net, bounds)
    if excess == "error" and (over := needed > bounds.high).any():
        cells = describe_cells(net, bounds, over, needed, bounds.high)
        raise DataError(
            f"The data exceed the maximum for {cells}. Raise it, correct the data, or pass "
            "excess='allow' to raise it for just these nodes."
        )
    return replace(bounds, high=needed)
