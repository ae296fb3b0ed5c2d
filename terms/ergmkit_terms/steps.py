"""Statistics that are functions of a count, such as a degree, given by their increments."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ergmkit.plugin import MOST_TABLE_ENTRIES, Floats, Ints, LimitError


@dataclass(frozen=True, eq=False)
class Steps:
    """As the count rises from r, `stat[k]` gains `value[k]` for k in `start[r]:start[r + 1]`.

    The last row stands for all larger counts. This is `steps` in kernel.h.
    """

    start: Ints
    stat: Ints
    value: Floats

    @staticmethod
    def of_gains(gains: Floats | list[float]) -> Steps:
        """From a table of counts × statistics, or one column of it."""
        cells = np.asarray(gains).ravel()
        width, places = len(cells) // len(gains), (cells != 0).nonzero()[0]
        row = places // max(width, 1)
        start = np.bincount(row + 1, minlength=len(gains) + 1).cumsum()
        return Steps(start, places - row * width, cells[places])

    @staticmethod
    def of_values(values: Floats) -> Steps:
        """From one statistic's value at each count from 0."""
        return Steps.of_gains(values[1:] - values[:-1])

    @staticmethod
    def of_ranges(low: Floats, high: Floats, most: int) -> Steps:
        """Statistic k is 1 while low[k] ≤ count < high[k]. No count passes `most`."""
        edges = np.concatenate([low, high])
        order = edges.argsort(kind="stable")
        edges = edges[order]
        crossed = slice(*edges.searchsorted((0, most), "right").tolist())
        edges, order = edges[crossed], order[crossed]
        start = edges.searchsorted(np.arange(edges[-1] + 2 if len(edges) else 2), "right")
        return Steps(start, order % len(low), np.where(order < len(low), 1.0, -1.0))

    @staticmethod
    def of_histogram(size: int) -> Steps:
        """Statistic k is 1 while the count is k + 1."""
        counts = np.arange(1.0, size + 1)
        return Steps.of_ranges(counts, counts + 1, size + 1)

    @staticmethod
    def of_subsets(sizes: Floats, most: int) -> Steps:
        """Statistic k is the number of ways to choose sizes[k] of the count."""
        place = {int(size): k for k, size in enumerate(sizes.tolist()) if size <= most}
        largest = max(place, default=0)
        if max(largest, len(sizes)) * most > MOST_TABLE_ENTRIES:
            raise LimitError(
                f"Such stars need a table of over {MOST_TABLE_ENTRIES:,} numbers on this many "
                "nodes. Use fewer and smaller stars, or a geometrically weighted term."
            )
        gains, choices = np.zeros((most + 1, len(sizes))), np.ones(most + 1)
        with np.errstate(over="ignore"):
            for size in range(1, largest + 1):  # `choices` begins at the count size − 1
                if size > 1:
                    choices = choices[:-1].cumsum()  # Pascal's rule keeps them exact
                if size in place:
                    gains[size - 1 :, place[size]] = choices
        return Steps.of_gains(gains)

    def inputs(self) -> dict[str, object]:
        start = self.start
        return {"n_rows": len(start) - 1, "start": start, "stat": self.stat, "value": self.value}
