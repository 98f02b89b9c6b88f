"""Many two-class problems in the rows of one array, so that a step advances them all.

On a small problem a step's time goes into calling NumPy, not into arithmetic, and a stack shares
those calls. smo.py runs on it unchanged: each of its numbers, i and j too, is then a column with
one entry for each problem.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ch06.dual import SNAP, Dual
from common.arrays import Indices, Matrix

STRIDE = 1.25  # a little past the top of the parabola still gains, and saves an eighth of the steps
FLOOR, CEILING = np.array([[-np.inf, 0], [np.inf, 0]])  # the shifts if c cannot, or can, move


class Stack(Dual):
    """Classification duals, one in each row. An index is a column of flat positions."""

    entry = staticmethod(np.ndarray.take)
    all = staticmethod(np.ndarray.all)
    any = staticmethod(np.count_nonzero)

    @cached_property
    def starts(self) -> Indices:
        return np.arange(0, self.c.size, self.c.shape[1])[:, None]

    def argmax(self, values: Matrix) -> Any:
        return values.argmax(axis=1, keepdims=True) + self.starts

    @staticmethod
    def least(step: Any, room_i: Any, room_j: Any) -> Any:
        """A finished problem has no gap to close, and stands still."""
        return np.maximum(np.minimum(STRIDE * step, np.minimum(room_i, room_j)), 0)

    def room_above(self, i: Any) -> Any:
        return self.high.take(i) - self.c.take(i)

    def room_below(self, j: Any) -> Any:
        return self.c.take(j) - self.low.take(j)

    def move(self, i: Any, step: Any, room: Any) -> Any:
        low, high, c = self.low.take(i), self.high.take(i), self.c.take(i) + step
        self.c.put(i, c)
        self.floor_shift.put(i, FLOOR.take(c < high))
        self.ceiling_shift.put(i, CEILING.take(c > low))
        return c

    def update_residual(self, step: Any, K_i: Matrix, K_j: Matrix) -> None:
        change = np.subtract(K_i, K_j, out=K_j)  # a stack gathers its rows afresh
        change *= step
        self.residual -= change

    def problem(self, k: int, size: int | None = None) -> Dual:
        """Row k, without its padding."""
        views: list[Any] = [array[k, :size] for array in self.arrays]
        return Dual(*views)

    def feasible(self, c: Matrix) -> Matrix:
        c = np.minimum(np.maximum(c, self.low), self.high)
        for k in np.flatnonzero(abs((c - self.c).sum(axis=1)) > 1e-14 * abs(c).sum(axis=1)):
            c[k] = self.problem(int(k)).feasible(c[k])
        return c

    def snap(self) -> None:
        """Put on its bound each coefficient that misses it by a rounding error."""
        size, end = np.abs(self.c), self.low + self.high
        c = np.where(size > SNAP * np.abs(end), end, self.c)
        self.set(slice(None), np.where(size > 1e-13 * size.max(axis=1, keepdims=True), c, 0))


@dataclass
class StackedKernel:
    """Each problem's kernel matrix, looked up in the matrix K of all the rows."""

    K: Matrix
    rows: Indices

    def __getitem__(self, i: Indices) -> Matrix:
        return self.K.take(self.rows + self.rows.take(i) * len(self.K))

    def matrices(self) -> Matrix:
        return self.K.take(self.rows[:, None] + self.rows[..., None] * len(self.K))

    def diagonal(self) -> Matrix:
        return self.K.diagonal()[self.rows]
