"""The size limits of terms."""

from ergmkit.errors import LimitError

MOST_STATISTICS = 10_000
"""Of one term. Estimation holds matrices of statistics × statistics."""

MOST_MIXING_LEVELS = 2_000
"""On each side of a table of level × level, even if few of its cells become statistics."""

MOST_CELLS_OF_IDS = 200
"""Of a mixing table in which every node has a level to itself, so that each cell is one dyad."""

MOST_TABLE_ENTRIES = 20_000_000
"""Of a table of degree × statistic, as star terms use."""

MOST_CYCLE_LENGTH = 100


def require_few_statistics(count: int) -> None:
    if count > MOST_STATISTICS:
        raise LimitError(
            f"This would make {count:,} statistics, and a term may have {MOST_STATISTICS:,}. "
            "Select fewer (`levels=`, `nodes=`), or group the values into fewer categories."
        )


def require_few_levels(name: str, count: int) -> None:
    if count > MOST_MIXING_LEVELS:
        raise LimitError(
            f"{name!r} has {count:,} distinct values, and a table of their pairs may have "
            f"{MOST_MIXING_LEVELS:,} a side. Group the values into fewer categories."
        )
