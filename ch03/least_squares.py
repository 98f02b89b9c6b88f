"""Linear regression (§3.2), plain and with a ridge penalty."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import qr

from ch03.algebra import EPS, WELL_CONDITIONED, rounding_noise, solve
from ch03.centring import Centred
from ch03.linear_model import DescentModel, LinearRegressor
from ch03.losses import SquaredLoss
from common.arrays import ColumnLike, Matrix, TableLike, Vector, centre
from common.checks import as_numbers, as_weights, check_choice, check_number
from common.estimator import Traits


def least_squares(data: Centred, alpha: float = 0) -> tuple[Vector, int]:
    """The w that minimises ‖y − Xw‖² (3.9) + α‖w‖², and the rank of the system that fixes it."""
    m, d = data.shape
    noise = rounding_noise(data.x_mean, data.spread)
    floor = 10 * WELL_CONDITIONED + 100 * noise.max() ** 2
    if m > d:
        XtX, Xty = data.products
        if (w := solve(XtX + alpha * np.eye(d), Xty, floor)) is not None:  # (3.11)
            return w, d
    else:  # (XᵀX + αI)⁻¹Xᵀ = Xᵀ(XXᵀ + αI)⁻¹, and the second matrix is smaller
        (X, y), root = data.rows, np.sqrt(data.weight / data.total)
        K = X @ X.T
        # Centring left Xᵀ·root = 0, so this changes no w, but spares XXᵀ a zero eigenvalue.
        K += np.outer(root * (K.trace() / m), root) + alpha * np.eye(m)
        if K.trace() > 0 and (dual := solve(K, y, floor)) is not None:
            return dual @ X, d if alpha else int(np.count_nonzero(root)) - 1
    return least_squares_by_svd(*data.rows, alpha, noise)


def least_squares_by_svd(
    X: Matrix, y: Vector, alpha: float = 0, noise: Vector | float = 0
) -> tuple[Vector, int]:
    """The same from X = UΣVᵀ, for when XᵀX is singular or nearly so. The shortest w wins ties."""
    length = np.sqrt(np.einsum("ij,ij->j", X, X))
    length[length == 0] = length.max() or 1
    U, sigma, Vt = np.linalg.svd(X / length, full_matrices=False)
    real = sigma > max(X.shape) * EPS * sigma[0] + np.linalg.norm(Vt * noise, axis=1)
    sigma, Vt, target = sigma[real], Vt[real], (y @ U)[real]
    if alpha > 0 and real.any():
        return _shrunk(sigma[:, None] * Vt * length, target, alpha), len(length)
    # The data fix w along the real directions only. The floor on the units keeps rounding in a
    # huge column from swamping a tiny one.
    units = np.maximum(length / length.max(), 1e-6)
    shortest = np.linalg.lstsq(Vt * units, target / sigma, rcond=None)[0]
    return shortest * units / length, len(sigma)


def _shrunk(A: Matrix, b: Vector, alpha: float) -> Vector:
    """Minimise ‖b − Aw‖² + α‖w‖² as a plain least squares problem, for w among the rows of A."""
    longest_first = np.argsort(-np.abs(A).max(axis=0))  # so that QR keeps the short columns' digits
    A = A[:, longest_first]
    Q, R, pivots = qr(A.T, mode="economic", pivoting=True)
    stacked = np.r_[R.T, np.sqrt(alpha) * np.eye(len(b))]
    length = np.linalg.norm(stacked, axis=0)
    z = np.linalg.lstsq(stacked / length, np.r_[b[pivots], np.zeros(len(b))], rcond=0)[0]
    return (Q @ (z / length))[longest_first.argsort()]


@dataclass(eq=False, repr=False)
class LinearRegression(LinearRegressor, DescentModel):
    """Least squares, in closed form or (solver="gd") by gradient descent."""

    solver: str = "closed"
    learning_rate: float | str = "auto"
    max_iter: int | None = None
    tol: float = 1e-16

    def fit(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> Self:
        check_choice("solver", self.solver, ["closed", "gd"])
        X = self._learn_columns(X)
        y, weight = as_numbers(y, "y", len(X)), as_weights(sample_weight, len(X))
        if self.solver == "closed":
            data = Centred(X, y, weight)
            self.coef_, self.rank_ = least_squares(data)
            self.intercept_ = data.intercept(self.coef_)
            return self
        level = centre(y, weight)[1] if self.learning_rate == "auto" else 0
        self._descend(SquaredLoss, X, y - level, weight, 0, self.learning_rate)
        self.path_[:, -1] += level
        self.coef_, self.intercept_ = self.path_[-1, :-1], float(self.path_[-1, -1])
        self._warn_if_unconverged()
        return self


@dataclass(eq=False, repr=False)
class Ridge(LinearRegressor):
    """Least squares plus alpha·‖w‖², which shrinks all the weights."""

    alpha: float = 1.0
    traits = Traits(minds="spread")

    def fit(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> Self:
        check_number("alpha", self.alpha)
        X = self._learn_columns(X)
        data = Centred(X, as_numbers(y, "y", len(X)), as_weights(sample_weight, len(X)))
        self.coef_, self.rank_ = least_squares(data, self.alpha)
        self.intercept_ = data.intercept(self.coef_)
        return self
