"""Train the classifiers of many pairs of classes on stacks. solver.py finishes any left over."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from ch06.interior import start_inside, suits_interior
from ch06.kernels import Kernel
from ch06.machine import Machine, Problem
from ch06.newton import newton_point
from ch06.pace import Pace
from ch06.smo import smo_steps
from ch06.solver import MOST_WHOLE, Run
from ch06.stack import Stack, StackedKernel
from common.arrays import Indices, Matrix

MOST_CELLS = 30_000  # in one stack
FEWEST_PROBLEMS = 3  # in one stack
FEWEST_PAIRS = 10  # for SMO on stacks: fewer gain more from the short cuts for a single problem
BURST = 12  # SMO steps between two looks at the gaps
DROP_OUT = 0.25  # the share of finished problems for which a smaller stack is worth making
NEWTON_ROUNDS = 5
SPARE_ROWS = 24  # that a Newton round takes beside the support vectors
MOST_NEWTON_ROWS = 250  # larger problems gain nothing from sharing the calls


def train_together(
    pairs: list[Problem], X: Matrix, order: Indices, kernel: Kernel, tol: float, max_iter: int
) -> dict[int, Machine]:
    """Machines for those pairs whose number and size suit a stack. `order` sorts X by class."""
    size = sum(len(pair.rows) for pair in pairs) // len(pairs)
    linear = suits_interior(kernel, size, X.shape[1])
    if len(X) > MOST_WHOLE or not (linear or len(pairs) >= FEWEST_PAIRS):
        return {}
    K = None if linear else kernel.matrix(X[order])  # a class's entries are then near in memory
    machines = {}
    for group in _similar_sizes(pairs):
        stack, rows = _stacked([pairs[k] for k in group])
        if K is None:
            start_inside(stack, X[rows])
            n_iter = [0] * len(group)
        else:
            n_iter = _advance(stack, StackedKernel(K, order.argsort()[rows]), tol, max_iter)
        for place, (k, done) in enumerate(zip(group, (stack.gap() <= tol).tolist(), strict=True)):
            dual, run = stack.problem(place, len(pairs[k].y)), Run(n_iter[place], done, True)
            machines[k] = Machine(pairs[k].rows, pairs[k].y, dual, run=run)
    return machines


def _advance(stack: Stack, K: StackedKernel, tol: float, max_iter: int) -> list[int]:
    """Run SMO until it dawdles, and then Newton's method. Return each problem's steps."""
    n_iter, n_rounds, dawdles = np.zeros(len(stack.c), dtype=np.intp), 0, False
    most = min(max_iter, 500 + stack.c.shape[1])
    while len(left := np.flatnonzero(stack.gap() > tol)) and n_iter.max() < most:
        part, K_part = stack.part(left), StackedKernel(K.K, K.rows[left])
        if dawdles:
            size = int(np.count_nonzero(part.c, axis=1).max()) + SPARE_ROWS
            if (n_rounds := n_rounds + 1) > NEWTON_ROUNDS or size > MOST_NEWTON_ROWS:
                break
            _newton_round(part, K_part, size, tol)
            n_iter[left] += 1
        elif len(left) >= FEWEST_PROBLEMS:
            n_steps, dawdles = _smo_round(part, K_part, tol, n_iter.max(), most)
            n_iter[left] += n_steps
        else:
            break
        for whole, new in zip(stack.arrays, part.arrays, strict=True):
            whole[left] = new
    stack.snap()
    return n_iter.tolist()


def _smo_round(
    stack: Stack, K: StackedKernel, tol: float, so_far: int, most: int
) -> tuple[int, bool]:
    """Step until enough problems can drop out. Return the steps, and whether SMO dawdles."""
    steps = islice(smo_steps(stack, K, tol), most - so_far)  # type: ignore[arg-type]
    pace, n_steps = Pace(stack, step_time=55 + stack.c.size / 55), 0
    while burst := sum(1 for _ in islice(steps, BURST)):
        n_steps += burst
        gaps = stack.gap() / tol
        if pace.dawdles(so_far + n_steps, gaps):
            return n_steps, True
        if np.count_nonzero(gaps <= 1) > DROP_OUT * len(gaps):
            break
    return n_steps, False


def _newton_round(stack: Stack, K: StackedKernel, size: int, tol: float) -> None:
    """Solve each problem in its free rows and those nearest to breaking the KKT conditions."""
    (n_problems, m), floors, ceilings = stack.c.shape, stack.floors, stack.ceilings
    b = (floors.max(axis=1, keepdims=True) + ceilings.min(axis=1, keepdims=True)) / 2
    urgency = np.where(floors == ceilings, np.inf, np.maximum(floors - b, b - ceilings))
    nudge = np.arange(m) * (1e-5 * tol / m)  # of tied rows take the first, as SMO does
    size = m if size > 0.7 * m else size
    columns = np.sort((nudge - urgency).argpartition(size - 1, axis=1)[:, :size])
    chosen = np.arange(n_problems)[:, None], columns
    part, rows = stack.part(chosen), K.rows[chosen]
    K_part = StackedKernel(K.K, rows).matrices()
    with np.errstate(all="ignore"):  # a search that went wrong gains nothing
        part.try_point(newton_point(part, K_part, tol), K_part)

    change = part.c - stack.c[chosen]
    moved = change != 0
    starts = np.r_[0, moved.sum(axis=1).cumsum()]
    changes = csr_array((change[moved], rows[moved], starts), (n_problems, len(K.K)))
    stack.residual -= np.take_along_axis(changes @ K.K, K.rows, axis=1)
    stack.set(chosen, part.c)


def _stacked(pairs: list[Problem]) -> tuple[Stack, Indices]:
    """The problems at c = 0, and the rows of X in each."""
    sizes = np.array([len(pair.rows) for pair in pairs])
    used = np.arange(sizes[0]) < sizes[:, None]  # the padding gets the box [0, 0]
    rows, y, C = np.zeros(used.shape, dtype=np.intp), *np.zeros((2, *used.shape))
    rows[used], y[used], C[used] = map(np.concatenate, zip(*pairs, strict=True))
    return Stack.of_classes(y, C), rows


def _similar_sizes(pairs: list[Problem]) -> Iterator[list[int]]:
    """Groups of pairs, the largest pair first, in which padding at most doubles a problem."""
    sizes = [len(pair.rows) for pair in pairs]
    rest = sorted(range(len(pairs)), key=lambda k: -sizes[k])
    while rest:
        largest = sizes[rest[0]]
        n = sum(2 * sizes[k] >= largest for k in rest[: MOST_CELLS // largest])
        if n >= FEWEST_PROBLEMS:
            yield rest[:n]
        rest = rest[n:]
