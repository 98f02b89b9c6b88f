"""A short cut for SMO: guess which multipliers are free, solve for them, and correct the guess.

SMO frees or fixes two multipliers a step. This changes its mind about all of them at once, and
often has the exact optimum after five or six linear systems. It can also go round in circles, so
it stops when the guesses cease to settle.
"""

import numpy as np

from ch06.dual import Dual
from ch06.exact import solve_with_bias
from common.arrays import Matrix, Vector

MOST_GUESSES = 12
MOST_FREE = 250  # beyond so many unknowns, SMO steps are cheaper


def best_guess(dual: Dual, K: Matrix) -> Vector:
    """Coefficients, perhaps a little outside the box. With no guess to offer, `dual.c` itself."""
    c, residual, b, epsilon = dual.c, dual.residual, dual.bias(), dual.epsilon
    target, total = residual + K.dot(c), c.sum()
    stiffness = float(K.trace() - K[0].sum()) / len(K)  # about η/2 for a typical pair
    if not stiffness > 0:
        return c
    best, was_free, before, ridge = c, c != 0, len(c), 1.0
    for n_systems in range(MOST_GUESSES):
        # Let each coefficient follow its own slope. Those that stay in their box are free.
        drift = c + (residual - b) / stiffness
        if epsilon:
            drift -= drift.clip(-epsilon / stiffness, epsilon / stiffness)
        boxed = np.minimum(np.maximum(drift, dual.low), dual.high)
        is_free = np.logical_and(boxed == drift, drift)
        free, n_changes = is_free.nonzero()[0], int(np.count_nonzero(is_free != was_free))
        if n_changes == 0 == ridge:
            return c
        if not 1 < len(free) <= MOST_FREE or (n_systems > 1 and n_changes > before):
            return best

        # While the guess still changes much, a ridge keeps the solution from swinging wildly.
        ridge = 0.2 * min(n_changes / len(free), 1) if n_changes > 2 else 0
        boxed[free] = c[free]
        best, c, was_free, before = c, boxed, is_free, n_changes
        K_rows = K.take(free, axis=0)
        slope = target[free] - K_rows.dot(c)
        if epsilon:
            slope -= epsilon * np.sign(drift[free])
        solution = solve_with_bias(
            K_rows.take(free, axis=1), (ridge + 1e-12) * stiffness, slope, total - c.sum()
        )  # (6.17)
        if solution is None:
            return best
        change, b = solution
        c[free] += change
        residual = target - K.dot(c)
    return c
