"""Statistics that are functions of a count, such as a degree, given by their increments."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ergmkit.plugin import MOST_TABLE_ENTRIES, Floats, Ints, LimitError


@dataclass(frozen=True, eq=False)
class Steps:
    """As the count rises from `row[k]`, statistic `stat[k]` gains `value[k]`.

    The last of the `n_rows` rows stands for all larger counts. This is `steps` in kernel.h.
    """

    n_rows: int
    row: Ints
    stat: Ints
    value: Floats

    @staticmethod
    def of_gains(gains: Floats | list[float]) -> Steps:
        """From a table of counts × statistics, or one column of it."""
        table = np.reshape(gains, (len(gains), -1))
        row, stat = np.nonzero(table)
        return Steps(len(table), row, stat, table[row, stat])

    @staticmethod
    def of_ranges(low: Floats, high: Floats, most: int) -> Steps:
        """Statistic k is 1 while low[k] ≤ count < high[k]. No count passes `most`."""
        edges, stat = np.r_[low, high], np.tile(np.arange(len(low)), 2)
        crossed = (edges > 0) & (edges <= most)
        row = edges[crossed].astype(int) - 1
        value = np.repeat([1.0, -1.0], len(low))[crossed]
        return Steps(row.max(initial=-1) + 2, row, stat[crossed], value)

    @staticmethod
    def of_histogram(size: int) -> Steps:
        """Statistic k is 1 while the count is k + 1."""
        counts = np.arange(1.0, size + 1)
        return Steps.of_ranges(counts, counts + 1, size + 1)

    @staticmethod
    def of_subsets(sizes: Floats, most: int) -> Steps:
        """Statistic k is the number of ways to choose sizes[k] of the count."""
        largest = int(sizes[sizes <= most].max(initial=0))
        if max(largest, len(sizes)) * most > MOST_TABLE_ENTRIES:
            raise LimitError(
                f"Such stars need a table of over {MOST_TABLE_ENTRIES:,} numbers on this many "
                "nodes. Use fewer and smaller stars, or a geometrically weighted term."
            )
        gains, choices = np.zeros((most + 1, len(sizes))), np.ones(most + 1)
        for size in range(1, largest + 1):
            gains[:, sizes == size] = choices[:, None]
            with np.errstate(over="ignore"):
                choices = np.r_[0, choices[:-1].cumsum()]  # Pascal's rule keeps them exact
        return Steps.of_gains(gains)

    def inputs(self) -> dict[str, object]:
        order = np.argsort(self.row, kind="stable")
        start = np.searchsorted(self.row[order], np.arange(self.n_rows + 1))
        stat, value = self.stat[order], self.value[order]
        return {"n_rows": self.n_rows, "start": start, "stat": stat, "value": value}
