"""A short cut for SMO: once it is known which multipliers are free, their values solve (6.17).

SMO finds the free multipliers quickly, then spends most of its steps passing small amounts among
them. One linear system ends that. It is also blind to the bad scaling that makes SMO crawl.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from ch06.dual import SNAP, Dual
from common.arrays import Matrix, Vector


class ExactSolve(NamedTuple):
    """A move of many multipliers at once."""

    gain: float


def solve_free(dual: Dual, K: Matrix, most_systems: int) -> ExactSolve:
    """Head for the best values of the free coefficients, stopping at the first that hits a bound.

    That one stays there, and the others try again. The dual rises all the way.
    """
    rows = dual.free
    K_rows = K.take(rows, axis=0)
    K_free, start, slope = K_rows.take(rows, axis=1), dual.c[rows], dual.floors[rows]
    low, high = dual.low[rows] * (start < 0), dual.high[rows] * (start > 0)
    ridge = 1e-13 * K_free.trace() + 1e-200  # a singular system then points along its flat ways
    c, moving, n_systems = start.copy(), np.arange(len(rows)), 0
    while len(moving) > 1 and n_systems < most_systems:
        n_systems += 1
        pull = (slope - K_free @ (c - start))[moving]
        solution = solve_with_bias(K_free.take(moving, 0).take(moving, 1), ridge, pull)
        if solution is None:
            break
        way = solution[0]
        now, bound = c[moving], np.where(way > 0, high[moving], low[moving])
        overshoot = way / (bound - now)  # above 1 if the whole way would leave the box
        worst = max(overshoot.max(), 1)
        arrived = overshoot >= SNAP * worst
        c[moving] = np.where(arrived, bound, now + way / worst)
        moving = moving[~arrived]
        if worst == 1:
            break
    change = c - start
    effect = change @ K_rows
    dual.residual -= effect
    dual.set(rows, c)
    return ExactSolve(change @ (slope - effect[rows] / 2))


def solve_with_bias(
    K: Matrix, ridge: Vector | float, target: Matrix, total: float = 0
) -> tuple[Matrix, Any] | None:
    """The c and b with (K + diag(ridge)) c + b = target and Σ cᵢ = total. K is overwritten.

    Gives None if the matrix is not positive definite. `target` may have several columns.
    """
    lift = abs(K.item(0) + K.item(-1)) / 2
    K += lift  # this only moves b, and it spares K a null vector
    if (solution := solve_roughly(K, ridge, target, total)) is None:
        return None
    c, b = solution
    c += (total - _ones(len(c)).dot(c)) / len(c)  # what rounding left of the sum
    return c, b + lift * total


def solve_roughly(
    K: Matrix, ridge: Vector | float, target: Matrix, total: float
) -> tuple[Matrix, Any] | None:
    """The same without the care for rounding errors, which a small ridge would need."""
    diagonal, ones = K.ravel("K")[:: len(K) + 1], _ones(len(K))
    diagonal += ridge
    if (factor := _cholesky(K)) is None:
        return None
    per_bias = dpotrs(factor, ones, 1)[0]
    b = (per_bias.dot(target) - total) / per_bias.dot(ones)
    return dpotrs(factor, target - b, 1, 1)[0], b


@lru_cache(256)
def _ones(n: int) -> Vector:
    return np.ones(n)


def _cholesky(K: Matrix) -> Matrix | None:
    """The lower factor of a symmetric K, which may be overwritten; None if there is none."""
    if len(K) < 128:  # SciPy's call is the lighter one
        factor, failed = dpotrf(K.T, 1, 0, 1)
        return None if failed else factor
    # On larger ones SciPy would wake its own threads, which then fight NumPy's for the cores.
    try:
        return np.linalg.cholesky(K.T, upper=True).T
    except np.linalg.LinAlgError:
        return None
