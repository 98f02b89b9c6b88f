"""A good start for the linear kernel, where SMO is at its slowest.

With d columns, K = XXᵀ has rank d, so the dual is flat in most directions and pair steps zigzag
for thousands of steps. The same low rank makes Newton's method on all the KKT conditions (6.41)
cheap: one (d + 1) × (d + 1) system a step. This is an interior-point method.
"""

import numpy as np
from scipy.linalg.lapack import dposv

from ch03.algebra import weighted_gram
from ch06.dual import Dual
from ch06.kernels import Kernel
from common.arrays import Matrix

BOTH_WAYS = np.array([1.0, -1.0])[:, None, None]  # α and μ = C − α move against each other
REACH = 0.999  # the share of the way to 0 that a step may take any number


def suits_interior(kernel: Kernel, m: int, d: int) -> bool:
    """Whether this start applies, and is worth its cost, on m rows of d columns."""
    return kernel.kind == "linear" and m > max(60, d * (3 if d <= 32 else 8))


def start_inside(dual: Dual, X: Matrix) -> None:
    """Move a dual from c = 0 to near its optimum. For a stack, X holds a table for each problem."""
    # One α in [0, C] for each way in which a cᵢ may leave 0: regression has two for each sample.
    y, low, high = np.atleast_2d(dual.residual, dual.low, dual.high)
    rows = np.concatenate([X, np.ones((*X.shape[:-1], 1))], axis=-1).reshape(*y.shape, -1)
    if regression := (low * high).any():
        rows, y, ends = np.hstack([rows, rows]), np.hstack([y, y]), np.hstack([low, high])
    else:
        ends = low + high
    sign, C = np.sign(ends), abs(ends)
    target = np.where(C, sign * y - dual.epsilon, -1)  # a stack's padding asks for 0 ≥ −1
    with np.errstate(all="ignore"):  # a start that went wrong is dropped below
        c = sign * central_path(rows * sign[..., None], target, np.where(C, C, C.max()))
    if np.isfinite(c).all():
        c = dual.feasible(np.add(*np.hsplit(c, 2))[0] if regression else c.reshape(dual.c.shape))
        dual.set(slice(None), c)
        dual.residual -= (X @ (c[..., None, :] @ X).mT)[..., 0]


def central_path(A: Matrix, target: Matrix, C: Matrix) -> Matrix:
    """Solve the KKT conditions of each problem's constraints A(w; b) ≥ target − ξ, and return α.

    The conditions ask for α · surplus = 0 and μ · ξ = 0, with μ = C − α (6.39). We ask for a small
    positive product instead, and shrink it from step to step.
    """
    penalty = np.eye(A.shape[2])
    penalty[-1, -1] = 0
    multipliers = np.array([0.3 * C, 0.7 * C])  # α and μ
    slacks = np.ones(multipliers.shape) * abs(target).mean(axis=1, keepdims=True)  # surplus and ξ
    rates = slack_rates = np.zeros(multipliers.shape)
    shrink = 0.1
    for _ in range(100):
        alpha, products = multipliers[0], np.add(*np.vecdot(multipliers, slacks))
        busy = products > 1e-8 * abs(np.vecdot(alpha, target))
        if not np.count_nonzero(busy):
            break
        wanted = (shrink * products / (2 * C.shape[1]))[:, None] / multipliers
        ratios = slacks / multipliers
        weight, goal = 1 / (ratios[0] + ratios[1]), target + wanted[0] - wanted[1]
        systems = penalty + weighted_gram(A, weight)
        beta = A.mT @ (alpha + weight * goal)[..., None]
        for k, system in enumerate(systems):
            _, beta[k], failed = dposv(system.T, beta[k])  # (6.37), (6.38)
            if failed:
                busy[k] = False
        way = weight * (goal - (A @ beta)[..., 0]) * BOTH_WAYS
        rates = way / multipliers  # each change, as a share of the present value
        slack_rates = wanted / slacks - 1 - rates
        # All four stay positive.
        length = busy * -REACH / np.minimum(rates, slack_rates).min(axis=(0, 2), initial=-REACH)
        multipliers += length[:, None] * way
        slacks *= 1 + length[:, None] * slack_rates
        shrink = np.maximum(0.01, (1 - length) / 2)  # after a short step, ask for less
    falling = rates < slack_rates  # of each pair, the one that falls faster is on its way to 0
    return np.where(falling[0], 0, np.where(falling[1], C, multipliers[0]))
