"""The lasso: minimise ‖y − Xw‖²/(2m) + α‖w‖₁, which sets some weights to exactly zero.

With G = XᵀX/m and c = Xᵀy/m the loss is ½wᵀGw − cᵀw + α‖w‖₁ plus a constant.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from ch03.algebra import check_width, inverse_root
from ch03.centring import Centred
from ch03.least_squares import least_squares
from ch03.linear_model import LinearRegressor
from common.arrays import ColumnLike, Indices, Matrix, TableLike, Vector
from common.checks import as_numbers, as_weights, check_count, check_number
from common.estimator import Traits
from common.iteration import warn_unconverged


def lasso_sweeps(data: Centred, alpha: float, tol: float) -> Iterator[Vector]:
    """Coordinate descent: yield w after each sweep, until no coordinate can improve."""
    rows_of_G, c = gram_rows(data)
    w, diagonal = np.zeros(len(c)), data.spread**2
    unit = np.divide(1, data.spread, out=np.zeros(len(c)), where=diagonal > 0)
    pull, strongest = c.copy(), np.abs(unit * c).max()
    while True:
        # At the minimum the pull c − Gw is α·sign(wⱼ), or anywhere in [−α, α] if wⱼ = 0.
        excess = unit * np.where(w == 0, np.abs(pull) - alpha, np.abs(pull - alpha * np.sign(w)))
        offenders = np.flatnonzero(excess > tol * strongest)
        if not len(offenders):
            return
        # Visit the worst offenders first, and let the non-zero weights at most double in number.
        order = np.argsort(-(excess[offenders] / strongest).round(12), kind="stable")
        visited = offenders[order[: 10 + np.count_nonzero(w)]]
        for j, row in zip(visited.tolist(), rows_of_G(visited), strict=True):
            old, square = w.item(j), diagonal.item(j)
            alone = pull.item(j) + square * old
            new = (max(alone - alpha, 0) + min(alone + alpha, 0)) / square  # soft thresholding
            if new != old:
                pull -= row * (new - old)
                w[j] = new
        active = np.flatnonzero(w)
        rows = rows_of_G(active)
        w[active] = settle(rows[:, active], c[active], alpha, w[active])
        pull = c - w[active] @ rows
        yield w.copy()


def settle(G: Matrix, c: Vector, alpha: float, w: Vector) -> Vector:
    """Jump to the best w with the same signs, for which the loss is a plain quadratic.

    Sweeps find the signs soon but then crawl. A weight that would cross zero stops there.
    """
    T = None  # T Tᵀ is the inverse of the active weights' block of G
    while len(active := w.nonzero()[0]):
        block, now = G.take(active, 0).take(active, 1), w[active]
        pull = c[active] - alpha * np.sign(now) - block @ now
        T = inverse_root(block) if T is None or len(T) != len(active) else T
        step, reach = T @ (T.T @ pull), 1.0
        if singular := T.shape[1] < len(active):
            flat = (pull - block @ step) / np.diag(block)  # leaves the fit alone, shortens ‖w‖₁
            if flat @ pull > 1e-20 * (c[active] ** 2 / np.diag(block)).max():
                bend = flat @ block @ flat  # zero, unless the columns are only nearly collinear
                step, reach = flat, flat @ pull / bend if bend > 0 else np.inf
        crossing = np.divide(-now, step, out=np.full(len(now), np.inf), where=now * step < 0)
        if crossing[j := crossing.argmin()] >= reach:
            w[active] += step * (reach if reach < np.inf else 0)
            break
        w[active] += crossing[j] * step
        w[active[j]] = 0
        T = None if singular else without_row(T, j)
    return w


def without_row(T: Matrix, j: np.intp) -> Matrix:
    """From the root of a matrix's inverse, that of the matrix without its row and column j."""
    rest = np.concatenate([T[:j], T[j + 1 :]])
    rest -= (rest @ T[j] / (T[j] @ T[j]))[:, None] * T[j]
    return rest


def gram_rows(data: Centred) -> tuple[Callable[[Indices], Matrix], Vector]:
    """A function that gives rows of G, and c. A wide table needs few of them, so they wait."""
    m, d = data.shape
    if m > d:
        G, c = (product / data.total for product in data.products)
        return G.__getitem__, c
    X, y = data.rows
    G, known = np.empty((d, d)), np.zeros(d, dtype=bool)

    def rows(wanted: Indices) -> Matrix:
        new = wanted[~known[wanted]]
        G[new], known[new] = X[:, new].T @ X / data.total, True
        return G[wanted]

    return rows, y @ X / data.total


@dataclass(eq=False, repr=False)
class Lasso(LinearRegressor):
    """Half the mean squared error plus alpha·‖w‖₁, which sets some weights to exactly zero."""

    alpha: float = 1.0
    max_iter: int = 1000
    tol: float = 1e-9
    traits = Traits(minds="spread")

    def fit(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> Self:
        check_number("alpha", self.alpha)
        check_number("tol", self.tol)
        check_count("max_iter", self.max_iter)
        X = self._learn_columns(X)
        check_width(X)
        data = Centred(X, as_numbers(y, "y", len(X)), as_weights(sample_weight, len(X)))
        sweeps = lasso_sweeps(data, self.alpha, self.tol)
        if self.alpha == 0:
            sweeps = iter([least_squares(data)[0]])
        self.path_ = np.array([np.zeros(X.shape[1]), *islice(sweeps, self.max_iter)])
        self.coef_, self.n_iter_ = self.path_[-1], len(self.path_) - 1
        self.intercept_ = data.intercept(self.coef_)
        self.converged_ = next(sweeps, None) is None
        if not self.converged_:
            warn_unconverged(self, f"still moving after {self.n_iter_} sweeps; raise max_iter.")
        return self
