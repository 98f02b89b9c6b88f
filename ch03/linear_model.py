"""What the linear models share: the score wᵀx + b (3.2), and fitting it by descent."""

from typing import Any

import numpy as np

from ch03.algebra import check_width
from ch03.descent import descend, gradient_steps, newton_steps
from ch03.losses import Loss
from common.arrays import Labels, Matrix, TableLike, Vector, centre, softmax
from common.checks import check_count, check_number
from common.estimator import Classifier, Estimator, Regressor
from common.iteration import warn_unconverged


class LinearRegressor(Regressor):
    coef_: Vector
    intercept_: float

    def predict(self, X: TableLike) -> Vector:
        return self._read(X) @ self.coef_ + self.intercept_  # (3.2)


class LinearClassifier(Classifier):
    """`coef_` has one row for each class, or a single row that favours classes_[1]."""

    coef_: Matrix
    intercept_: Vector

    def decision_function(self, X: TableLike) -> Matrix:
        """Log odds (3.19) for two classes; for more, log probabilities up to a constant."""
        X = self._read(X)
        if len(self.coef_) == 1:
            return X @ self.coef_[0] + self.intercept_[0]
        return (self.coef_ @ X.T + self.intercept_[:, None]).T

    def predict_proba(self, X: TableLike) -> Matrix:
        z = self.decision_function(X)
        z = np.stack([np.zeros(len(z)), z]) if z.ndim == 1 else z.T
        return softmax(z).T  # (3.23), (3.24)

    def predict(self, X: TableLike) -> Labels:
        return self._choose(self.decision_function(X))


class DescentModel(Estimator):
    """Records `path_` (each β = (w; b) visited), `loss_curve_`, `n_iter_` and `converged_`."""

    max_iter: Any
    tol: float

    def _descend(
        self, kind: type[Loss], X: Matrix, y: Vector, weight: Vector, l2: float = 0,
        learning_rate: float | str | None = None, has_outliers: bool = False,
    ) -> tuple[Loss, Matrix]:  # fmt: skip
        """Minimise by gradient descent, or by Newton's method if there is no learning rate.

        Return the loss, and the last two β in its own coordinates.
        """
        max_iter = self.max_iter
        if max_iter is None:
            max_iter = 100 if learning_rate is None else 10_000
        check_count("max_iter", max_iter)
        check_number("tol", self.tol)
        check_width(X)
        # Newton's steps are the same from any origin, and lose no digits if it lies amid the data.
        stride = 1 + len(X) // 2000
        some = np.flatnonzero(weight)[::stride]
        origin = np.median(X[some], axis=0) if has_outliers else centre(X[some], weight[some])[1]
        if learning_rate not in (None, "auto"):
            check_number("learning_rate", learning_rate, strict=True)
            origin = np.zeros(X.shape[1])  # the textbook's steps, on the data as given
        loss = kind.of(X, y, weight, l2, origin)
        loss.has_outliers = has_outliers
        if learning_rate is None:
            steps = newton_steps(loss, self.tol)
        else:
            steps = gradient_steps(loss, learning_rate, self.tol)
        self.path_, self.loss_curve_, self.converged_ = descend(steps, max_iter)
        last_step = self.path_[-2:][[0, -1]]  # a copy; with no step taken, the start twice
        self.path_[..., -1] -= self.path_[..., :-1] @ origin
        self.n_iter_ = len(self.path_) - 1
        return loss, last_step

    def _warn_if_unconverged(self) -> None:
        if self.converged_:
            return
        if np.diff(self.loss_curve_).max() > 1e-9 * self.loss_curve_[0]:
            cause = "the loss rose, so the learning rate is too large for these columns."
        else:
            cause = f"the loss was still falling after {self.n_iter_} steps; raise max_iter."
        warn_unconverged(self, cause)
