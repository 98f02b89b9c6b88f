"""A short cut for SMO: Newton's method, which frees or fixes many multipliers in one step.

Charge the dual ½·ridge·‖c − centre‖² for leaving a centre. In the primal this rounds off the corner
of the hinge loss, so Newton's method applies. A step reads from the errors which multipliers are
free, and solves (6.17) for them. After a good step the centre follows and the ridge shrinks, until
the charge no longer matters. This costs more than guess.py, but its line search keeps it on course.

For a stack of problems (stack.py), a vector here has a column for each, and a number an entry.
"""

from dataclasses import dataclass
from itertools import compress, starmap
from typing import Any

import numpy as np

from ch06.dual import Dual
from ch06.exact import solve_roughly
from common.arrays import Matrix, Vector

MOST_STEPS = 60
# By the number of times that a step had to be halved: its length, and what that does to the ridge.
LENGTH = 0.5 ** np.arange(11)
RIDGE_FACTOR = np.r_[0.4, 1, 1, np.full(8, 2)]


def newton_point(dual: Dual, K: Matrix, tol: float) -> Vector:
    """Coefficients near the optimum, which may be a little infeasible."""
    c, floor, ceiling = dual.c.T, dual.floors.max(axis=-1), dual.ceilings.min(axis=-1)
    error = dual.residual.T - (floor + ceiling) / 2  # y − f(x)
    stiffness = (K.trace(0, -1, -2) - K[..., ::-1].trace(0, -1, -2)) / len(c)  # a typical η/2
    ridge = np.minimum(stiffness / 4, 1.5 * (floor - ceiling) / abs(c).max(axis=0))
    loss = RoundedLoss(dual.low.T, dual.high.T, dual.epsilon, c, ridge)
    asked, halvings = loss.slope(error), np.intp(2)
    for _ in range(MOST_STEPS):
        free, way, charge = loss.curves_at(asked), asked - c, (asked - loss.centre) * loss.ridge
        busy = _dot(charge, charge) + stiffness**2 * _dot(way, way) > tol**2 / 4
        if not dual.any(busy):
            break
        good = busy & (halvings <= 1)
        loss.centre = np.where(good, asked, loss.centre)
        loss.ridge = loss.ridge * RIDGE_FACTOR[halvings] ** busy
        way, effect = _newton_step(K, way * busy, free, good * charge, loss.ridge, busy)

        # Halve the step while the primal still climbs steeply at its end.
        steep, halvings = _dot(way, effect) / 2, np.intp(0)
        start, start_error, c, error = c, error, c + way, error - effect
        for _ in LENGTH[1:]:
            asked = loss.slope(error)
            if not dual.any(too_far := _dot(c - asked, effect) > steep):
                break
            halvings = halvings + too_far
            c, error = start + LENGTH[halvings] * way, start_error - LENGTH[halvings] * effect
    return np.where(free, c, asked).T


@dataclass
class RoundedLoss:
    """The hinge loss or the ε-insensitive loss, as the charge rounds it."""

    low: Vector
    high: Vector
    epsilon: float
    centre: Vector
    ridge: Any

    def slope(self, error: Vector) -> Vector:
        """The coefficient that each row's error asks for. At the optimum, each has just that."""
        c = error / self.ridge + self.centre
        if self.epsilon:
            tube = self.epsilon / self.ridge
            c -= np.minimum(np.maximum(c, -tube), tube)
        return np.minimum(np.maximum(c, self.low), self.high)

    def curves_at(self, c: Vector) -> Vector:
        inside = (self.low < c) & (c < self.high)
        return inside & (c != 0) if self.epsilon else inside


def _newton_step(
    K: Matrix, way: Vector, free: Vector, target: Vector, ridge: Any, busy: Any
) -> tuple[Vector, Vector]:
    """The change of c and of f. The fixed coefficients go the given way, and the rest adapt."""
    if K.ndim == 2:
        b = _adapt(K, way, way.sum(), free, target, ridge)
        return way, K.dot(way) + b
    sums, biases = way.sum(axis=0), np.zeros(len(K))
    problems = zip(K, way.T, sums.tolist(), free.T, target.T, ridge.tolist(), strict=True)
    biases[busy] = list(starmap(_adapt, compress(problems, busy.tolist())))
    return way, (K @ way.T[..., None])[..., 0].T + biases


def _adapt(
    K: Matrix, way: Vector, excess: float, free: Vector, target: Vector, ridge: float
) -> Any:
    """Correct the free entries of `way`, so that it sums to 0 too, and return the change of b."""
    rows = free.nonzero()[0]
    if not len(rows):  # some row has to keep the sum
        rows = np.arange(1)
    K_rows = K.take(rows, axis=0)
    wanted = target[rows] - K_rows.dot(way)
    change, b = solve_roughly(K_rows.take(rows, axis=1), ridge, wanted, -excess) or (np.nan, 0)
    way[rows] += change  # (6.17)
    return b


def _dot(u: Vector, v: Vector) -> Any:
    return u.dot(v) if u.ndim == 1 else np.vecdot(u.T, v.T)
