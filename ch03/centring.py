"""The best intercept is b = ȳ − wᵀx̄ (3.8), so the regressions fit w to centred data."""

from functools import cached_property

import numpy as np

from common.arrays import Matrix, Vector, centre, row_blocks

BLOCK = 1024  # rows


class Centred:
    """X and y less their means, with each row times the root of its weight.

    On a long table the `products` are usually enough, and they need no copy of the `rows`.
    """

    def __init__(self, X: Matrix, y: Vector, weight: Vector) -> None:
        self.shape, self.total = X.shape, weight.sum()
        self._X, self.weight = X, weight
        self._y, self.y_mean = centre(y, weight)
        if len(X) > max(X.shape[1], BLOCK):
            self.x_mean, self.products = _centred_products(X, self._y, weight)
            squares = self.products[0].diagonal()
        else:
            squares = np.einsum("ij,ij->j", self.rows[0], self.rows[0])
        self.spread = np.sqrt(squares / self.total)

    @cached_property
    def rows(self) -> tuple[Matrix, Vector]:
        X, self.x_mean = centre(self._X, self.weight)
        if (self.weight != 1).any():
            X *= np.sqrt(self.weight)[:, None]
        return X, self._y * np.sqrt(self.weight)

    @cached_property
    def products(self) -> tuple[Matrix, Vector]:
        """XᵀX and Xᵀy."""
        X, y = self.rows
        return X.T @ X, y @ X

    def intercept(self, w: Vector) -> float:
        return float(self.y_mean - self.x_mean @ w)  # (3.8)


def _centred_products(X: Matrix, y: Vector, weight: Vector) -> tuple[Vector, tuple[Matrix, Vector]]:
    """x̄, and XᵀX and Xᵀy about it. Sum about a guess of x̄, in blocks that fit the cache."""
    m, d = X.shape
    some = np.append(np.arange(0, m, 1 + m // 500), weight.argmax())
    guess = centre(X[some], weight[some])[1]
    root, weighted = np.sqrt(weight), (weight != 1).any()
    sides = np.stack([root, root * y])
    XtX, sums = np.zeros((d, d)), np.zeros((2, d))
    for rows in row_blocks(m, 1, BLOCK):
        A = X[rows] - guess
        if weighted:
            A *= root[rows, None]
        XtX += A.T @ A
        sums += sides[:, rows] @ A
    shift = sums[0] / weight.sum()
    return guess + shift, (XtX - np.outer(shift, sums[0]), sums[1] - shift * (weight @ y))
