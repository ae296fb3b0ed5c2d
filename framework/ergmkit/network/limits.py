"""The sizes past which a network is refused."""

from ergmkit.errors import LimitError

MOST_NODES = 10_000_000
MOST_FILE_BYTES = 500_000_000
MOST_TABLE_CELLS = 50_000_000  # of a table or matrix in a file
MOST_CELLS = 200_000_000  # of a dense matrix: a covariate, or an adjacency matrix
MOST_LISTED_DYADS = 10_000_000  # unknown dyads that a file spells out one by one
MOST_COUNT_GROUPS = 2_000
MOST_COUNT_CELLS = 50_000_000  # nodes × groups of unidentified ties
MOST_GROUPS_OF_A_NODE = 256  # including the unions of those that overlap


def require_within(size: int, limit: int, what: str, remedy: str) -> None:
    if size > limit:
        raise LimitError(f"{size:,} {what} are past the limit of {limit:,}. {remedy}")


def require_node_count(n: int) -> None:
    require_within(n, MOST_NODES, "nodes", "Check the count, or analyse a part of the network.")
