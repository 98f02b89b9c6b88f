"""Notice a value far beyond the rest of its column, such as 999999999999 for "unknown".

Its row alone then decides the curvature in that column's weight. Steps become tiny and gain next
to nothing, as at a minimum, until that row is so far on its own side that it lets go.
"""

from typing import NamedTuple

import numpy as np

from common.arrays import Matrix, Vector

FAR = 1e5


class Outlier(NamedTuple):
    reach: float  # its distance from the median, over the usual difference between two rows
    row: int  # among those that have any weight
    column: int


def find_outliers(X: Matrix, weight: Vector, l2: float) -> list[Outlier]:
    """The farthest cell of each column in which that is more than FAR."""
    rows = np.flatnonzero(weight)
    steps = np.abs(np.diff(X[rows[:: 1 + len(rows) // 100]], axis=0))
    small = np.sqrt(np.einsum("ij,ij->j", X, X)) / FAR
    least = 1e-3 * np.sqrt(l2 / weight.sum())  # a penalty keeps smaller differences from mattering
    suspect = (np.sign(small - steps) * (steps > 0)).sum(axis=0) > 0
    found = []
    for j in np.flatnonzero(suspect & (small > least)).tolist():
        distance = np.abs(X[rows, j] - np.median(X[rows, j]))
        usual = max(float(np.median(steps[steps[:, j] > 0, j])), least)
        found.append(Outlier(distance.max() / usual, int(distance.argmax()), j))
    return [outlier for outlier in found if outlier.reach > FAR]
