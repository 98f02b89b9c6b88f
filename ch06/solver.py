"""Run SMO on any number of rows, without ever holding the whole kernel matrix.

A round takes a working set of rows, improves their multipliers with the others held fixed, and
then brings every residual up to date at once. A small problem is its own working set.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from ch06.dual import Dual
from ch06.exact import ExactSolve, solve_free
from ch06.guess import best_guess
from ch06.interior import start_inside, suits_interior
from ch06.kernels import Kernel
from ch06.newton import newton_point
from ch06.pace import Pace
from ch06.smo import Pair, smo_steps
from common.arrays import Indices, Matrix, Vector
from common.iteration import progress

WORKING_SET = 512
MOST_WHOLE = 4000  # rows whose whole matrix we compute, once free ones prove plentiful
MOST_FREE = 1500  # free rows that one working set keeps
RECORDED = 30
PATIENCE = 400  # steps on a linear problem whose shape did not call for interior.py
FEWEST_FOR_A_GUESS = 30
NEWTON_AS_STEPS = 50  # newton.py takes at least as long as so many SMO steps
EXACT_ROWS = 60  # smaller problems always end with an exact solve, to match a solution by hand
MOST_RESTARTS = 10  # rounds that should have been the last: only rounding errors cause so many


class Run(NamedTuple):
    """How a dual was solved."""

    n_iter: int = 0  # SMO steps and exact solves
    converged: bool = False
    started: bool = False  # by interior.py or together.py, which record no steps
    steps: Sequence[Pair | ExactSolve] = ()  # the first few, all from one working set
    rows: Indices = np.arange(0)  # that working set: the steps count within it
    mirrored: bool = False  # the steps saw every yᵢ negated


UNTRAINED = Run()


def solve(
    dual: Dual,
    X: Matrix,
    y: Vector,
    kernel: Kernel,
    tol: float,
    max_iter: int,
    shortcuts: bool,
    before: Run = UNTRAINED,
) -> Run:
    """Improve `dual` until its KKT gap is at most tol, or until it has had max_iter steps."""
    n_iter, started = before.n_iter, before.started
    first_steps, first_rows = before.steps, before.rows
    pause = max_iter  # the step at which to start again from inside
    if shortcuts and not started and suits_interior(kernel, *X.shape) and dual.gap() > tol:
        _start(dual, X, y)
        started = True
    elif shortcuts and kernel.kind == "linear" and X.shape[1] <= max(len(X), 300):
        pause = min(n_iter + PATIENCE, max_iter)
    method, restarts = smo_with_shortcuts if shortcuts else smo_steps, 0
    for _ in progress(count(), "working sets"):
        if n_iter == pause < max_iter:
            _start_again(dual, X, y)
            pause = max_iter
        gap = dual.gap()
        if gap <= tol or n_iter >= max_iter or restarts == MOST_RESTARTS:
            break
        rows = working_set(dual)
        whole = len(rows) == len(X)
        part, X_part = (dual, X) if whole else (dual.part(rows), X[rows])
        K = kernel.matrix(X_part)
        # Solving a part very exactly is wasted while the rest is still far off.
        part_tol = 0.99 * tol if whole else gap / 20 if gap > 300 * tol else tol / 2
        steps = islice(method(part, K, part_tol), pause - n_iter)
        if n_iter == 0:
            first_steps, first_rows = list(islice(steps, RECORDED)), rows
            n_iter = len(first_steps)
        n_iter += sum(1 for _ in steps)
        if whole:  # afresh, so that rounding errors cannot pass for convergence
            dual.residual = y - K.dot(dual.c)
            restarts += 1
        else:
            change, rest = part.c - dual.c[rows], np.delete(np.arange(len(X)), rows)
            moved = change != 0
            dual.residual[rest] -= kernel.expand(X[rest], X_part[moved], change[moved])
            dual.residual[rows] = part.residual
            dual.set(rows, part.c)
            restarts += not moved.any()
    return Run(n_iter, bool(gap <= tol), started, first_steps, first_rows)


def smo_with_shortcuts(dual: Dual, K: Matrix, tol: float) -> Iterator[Pair | ExactSolve]:
    """SMO, with one try at guessing the rest early on, and Newton's method whenever it dawdles."""
    m = len(K)
    pace, burst = Pace(dual, step_time=11 + m / 200), 8 + m // 32
    guessed = m <= FEWEST_FOR_A_GUESS
    n_steps, extra, next_look = 0, 0, min(10 + m // 12, 32)
    for n_steps, pair in enumerate(smo_steps(dual, K, tol), 1):
        yield pair
        if n_steps < next_look:
            continue
        if not guessed and m < 100 and n_steps < 40 and len(dual.free) < 4:
            next_look += 3  # on so few rows, pairs soon free some to guess from
            continue
        with np.errstate(all="ignore"):  # a search that went wrong gains nothing
            if not guessed:
                guessed, point = True, best_guess(dual, K)
            elif pace.dawdles(n_steps, dual.gap() / tol):
                burst, point = n_steps, newton_point(dual, K, tol)
                extra += NEWTON_AS_STEPS
            else:
                point = dual.c
            gain = 0 if point is dual.c else dual.try_point(point, K)
        if gain > 0:
            yield ExactSolve(gain)
        if n_steps > 100 + 2 * m and dual.gap() > tol and len(dual.free) > 1:
            yield solve_free(dual, K, most_systems=20)  # K is badly scaled, but this always gains
        next_look += max(burst, n_steps // 3)
    n_free = len(dual.free)  # a last exact solve is worth it if it adds little to the work so far
    worth_it = m < EXACT_ROWS or n_steps + extra > 20 + n_free + n_free**2 / 200
    if worth_it and n_free > 1 and dual.gap() > 1e-9 * tol:
        yield solve_free(dual, K, most_systems=5)


def working_set(dual: Dual) -> Indices:
    """The free rows, which feel every change, and those that break the KKT conditions most."""
    m, free = len(dual.c), dual.free
    if m <= 2.5 * WORKING_SET or m <= min(MOST_WHOLE, 20 * len(free)):
        return np.arange(m)
    floors, ceilings = dual.floors, dual.ceilings
    if len(free) > MOST_FREE:
        free = free[np.argsort(-np.abs(floors[free] - dual.bias()), kind="stable")[:MOST_FREE]]
    each = max(WORKING_SET // 2, len(free) // 2)
    floors[free], ceilings[free] = -np.inf, np.inf
    highest, lowest = np.argsort(-floors, kind="stable"), np.argsort(ceilings, kind="stable")
    return np.unique(np.concatenate([free, highest[:each], lowest[:each]]))


def _start(dual: Dual, X: Matrix, y: Vector) -> None:
    """Move a linear problem to the interior-point start, with its free multipliers made exact."""
    start_inside(dual, X)
    if 1 < len(free := dual.free) <= WORKING_SET:
        part = dual.part(free)
        solve_free(part, X[free] @ X[free].T, most_systems=5)
        dual.set(free, part.c)
        dual.residual = y - X @ (dual.c @ X)


def _start_again(dual: Dual, X: Matrix, y: Vector) -> None:
    """Take that start late, if it is the better point. Unscaled columns make SMO crawl."""
    fresh = Dual.at_zero(y, dual.low, dual.high, dual.epsilon)
    _start(fresh, X, y)
    if fresh.objective(y) > dual.objective(y):
        dual.set(slice(None), fresh.c)
        dual.residual = fresh.residual
