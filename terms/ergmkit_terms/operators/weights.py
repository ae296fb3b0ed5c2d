"""Sparse matrices from statistics to statistics, without the cost of loading and calling SciPy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ergmkit.plugin import Floats, Ints


@dataclass(frozen=True, eq=False)
class Weights:
    """Result `row[k]` takes the statistic `column[k]` with the weight `value[k]`, never zero."""

    shape: tuple[int, int]
    row: Ints
    column: Ints
    value: Floats

    @staticmethod
    def of_matrix(matrix: Floats) -> Weights:
        row, column = matrix.nonzero()
        return Weights((len(matrix), matrix.shape[1]), row, column, matrix[row, column])

    @staticmethod
    def of_diagonal(values: Floats, width: int, first: int = 0) -> Weights:
        """Result k is `values[k]` times statistic `first + k`."""
        (row,) = values.nonzero()
        return Weights((len(values), width), row, row + first, values[row])

    @staticmethod
    def side_by_side(blocks: Sequence[Weights]) -> Weights:
        columns, width = [], 0
        for block in blocks:
            columns.append(block.column + width)
            width += block.shape[1]
        return Weights(
            (blocks[0].shape[0], width),
            np.concatenate([block.row for block in blocks]),
            np.concatenate(columns),
            np.concatenate([block.value for block in blocks]),
        )

    def sums(self, statistics: Floats) -> Floats:
        terms = self.value * statistics[self.column]
        return np.bincount(self.row, terms, self.shape[0]).astype(float)

    def products(self, statistics: Floats) -> Floats:
        """With the weights as powers."""
        results = np.ones(self.shape[0])
        np.multiply.at(results, self.row, statistics[self.column] ** self.value)
        return results

    def transposed(self) -> Weights:
        return Weights((self.shape[1], self.shape[0]), self.column, self.row, self.value)

    def by_row(self) -> tuple[Ints, Ints, Floats]:
        """Where each row starts among the entries, and their columns and values."""
        order = self.row.argsort(kind="stable")
        start = np.bincount(self.row + 1, minlength=self.shape[0] + 1).cumsum()
        return start, self.column[order], self.value[order]
