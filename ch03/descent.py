"""Two ways down a convex loss: Newton's method (3.29) and gradient descent."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ch03.algebra import weighted_gram
from ch03.hessian import LONG
from ch03.losses import Loss
from common.arrays import Vector

STEP_LENGTHS = [0.5**halvings for halvings in range(50)]


class Step(NamedTuple):
    beta: Vector
    loss: float
    gradient: Vector

    @classmethod
    def at(cls, beta: Vector, loss: Loss) -> "Step":
        return cls(beta, *loss.evaluate(beta))


def newton_steps(loss: Loss, tol: float = 1e-10) -> Iterator[Step]:
    """Yield the start and each Newton step, until a step gains under tol of the first loss."""
    now = first = rough_start(loss) or Step.at(loss.start(), loss)
    yield now
    while True:
        step = loss.newton_step(now.beta, now.gradient)
        promised = np.vdot(step, now.gradient)  # twice the fall of the quadratic approximation
        # Far from the minimum a whole step can overshoot, so halve it until the loss falls.
        for length in STEP_LENGTHS:
            trial = Step.at(now.beta - length * step, loss)  # (3.29)
            if trial.loss <= now.loss - 1e-4 * length * promised + 1e-14 * first.loss:
                break
        before, now = now, trial
        yield now
        stuck = now.loss >= before.loss and promised < 1e-7 * first.loss  # in rounding errors
        settled = promised <= tol * first.loss or stuck
        if settled and not (loss.has_outliers and loss.pushes_out(before.beta, now.beta)):
            return


def gradient_steps(loss: Loss, learning_rate: float | str, tol: float = 1e-10) -> Iterator[Step]:
    """Yield the start and each step β ← β − η∇ℓ/m, until the gradient has all but vanished.

    A number is η itself. "auto" gives each coordinate a rate that cannot raise the loss.
    """
    curvature = loss.curvature * np.einsum("i,ij,ij->j", loss.weight, loss.X, loss.X) + loss.penalty
    unit = np.divide(1, curvature, out=np.zeros(len(curvature)), where=curvature > 0)
    if isinstance(learning_rate, str):
        bound = loss.curvature * weighted_gram(loss.X, loss.weight) + np.diag(loss.penalty)
        rate = unit / np.linalg.eigvalsh(bound * np.outer(unit**0.5, unit**0.5))[-1]
    else:
        rate = learning_rate / loss.weight.sum()
    now = first = Step.at(loss.start(), loss)
    yield now
    while (unit * now.gradient**2).sum() > tol * first.loss:
        with np.errstate(over="ignore", invalid="ignore"):
            now = Step.at(now.beta - rate * now.gradient, loss)
        if not now.loss < 1e12 * first.loss:
            raise ValueError(
                f"Gradient descent diverged with learning_rate={learning_rate}. "
                "Lower it, use 'auto', or standardise the columns."
            )
        yield now


def rough_start(loss: Loss) -> Step | None:
    """On a long table, the minimum for a tenth of the rows, which saves most steps."""
    m = len(loss.weight)
    if m < max(LONG, 100 * loss.start().size) or loss.has_outliers:
        return None
    rows = np.sort(np.random.default_rng(0).choice(m, m // 10, replace=False))
    part = replace(loss, X=loss.X[rows], y=loss.y[..., rows], weight=10 * loss.weight[rows])
    rough = descend(newton_steps(part, 1e-6), 10)  # if that is too few, these rows are separable
    start = Step.at(rough.betas[-1], loss)
    return start if rough.converged and start.loss < 1.5 * rough.losses[-1] else None


class Descent(NamedTuple):
    betas: Vector  # the start, then one row for each step
    losses: Vector
    converged: bool


def descend(steps: Iterator[Step], max_iter: int) -> Descent:
    """Follow at most max_iter steps."""
    betas, losses = zip(*(step[:2] for step in islice(steps, max_iter + 1)), strict=True)
    return Descent(np.array(betas), np.array(losses), next(steps, None) is None)
