"""Distances between all rows of one matrix and all rows of another, and the rule for ties."""

from typing import Any

import numpy as np

from common.arrays import TIE, Indices, Matrix, TableLike, Vector, ratio, row_blocks
from common.checks import check_number

MAX_ORDER = 20  # of a finite p in a model: higher powers of ordinary numbers round to 0 or ∞


def minkowski(A: TableLike, B: TableLike, p: float = 2, weights: Vector | None = None) -> Matrix:
    """The Minkowski distance (9.18), weighted as in (9.23); p may be infinite.

    It subtracts coordinates first, so it is exact wherever the points lie.
    """
    from scipy.spatial.distance import cdist  # slow to import, and most runs never need it

    if not p > 0:
        raise ValueError(f"p must be positive, not {p!r}.")
    A, B = np.atleast_2d(A), np.atleast_2d(B)
    if not MAX_ORDER < p < np.inf:
        return cdist(A, B, "minkowski", p=p, w=weights)
    # So high a power would round to 0 or ∞, so we take each pair's largest gap out of the root.
    D = cdist(A, B, "chebyshev", w=weights)
    for rows in row_blocks(len(A), B.size):
        gaps = np.abs(A[rows, None].astype(float) - B.astype(float))
        powers = np.minimum(ratio(gaps, D[rows, :, None]), 1) ** p  # only weight 0 allows over 1
        D[rows] *= (powers.sum(axis=2) if weights is None else powers @ weights) ** (1 / p)
    return D


def check_order(p: Any) -> None:
    """The p of a model that needs the Minkowski distance to be a metric."""
    if not (isinstance(p, float | np.floating) and p == np.inf):
        check_number("p", p, 1)
        if p > MAX_ORDER:
            raise ValueError(f"p is {p}, but powers above {MAX_ORDER} lose digits. Use p=inf.")


def first_nearest(distances: Matrix, axis: int = -1) -> Indices:
    """Where the least distance stands; of those that are equal but for rounding, the first."""
    return (distances <= distances.min(axis, keepdims=True) * (1 + TIE)).argmax(axis)


def squared_norms(X: Matrix) -> Vector:
    """‖x‖² for each row."""
    long_rows = X.shape[1] >= 64 and X.flags.c_contiguous
    return np.vecdot(X, X) if long_rows else np.einsum("ij,ij->i", X, X)


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """‖a − b‖² = ‖a‖² − 2aᵀb + ‖b‖² in one matrix product: fast in many dimensions.

    The error is about 1e-16 of the squared spread of the points. Where near ties matter, confirm
    the winners by subtraction.
    """
    squares = unclipped_squares(A, B)
    return np.maximum(squares, 0, out=squares)


def unclipped_squares(A: Matrix, B: Matrix) -> Matrix:
    """The same, where a square that rounding has put a little below 0 does no harm."""
    middle = B.mean(axis=0)  # far from the origin the three terms would cancel
    A, B = A - middle, B - middle
    left = np.column_stack([-2 * A, squared_norms(A), np.ones(len(A))])
    right = np.column_stack([B, np.ones(len(B)), squared_norms(B)])
    return left @ right.T
