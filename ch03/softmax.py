"""Softmax regression: (3.23) for many classes, with p(k | x) ∝ exp(βₖᵀx̂)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ch03.algebra import Product, conjugate_gradients
from ch03.hessian import ROUGH
from ch03.losses import Loss
from ch03.odds_model import OddsModel
from common.arrays import ColumnLike, Matrix, TableLike, lead_if_two, one_hot
from common.checks import as_weights
from common.estimator import Traits


class SoftmaxLoss(Loss):
    """The negative log-likelihood (3.25). β has one row per class, and y one 0/1 row per class."""

    def start(self) -> Matrix:
        return np.zeros((len(self.y), self.X.shape[1]))

    def probabilities(self, beta: Matrix) -> tuple[Matrix, Matrix]:
        """p(k | xᵢ) and its logarithm."""
        z = beta @ self.X.T
        z -= z.max(axis=0)  # changes no probability, and keeps exp from overflowing
        odds = np.exp(z)
        total = odds.sum(axis=0)
        return odds / total, z - np.log(total)

    def evaluate(self, beta: Matrix) -> tuple[float, Matrix]:
        p, log_p = self.probabilities(beta)
        value = -np.einsum("ki,ki->i", self.y, log_p) @ self.weight
        error = p * (1 - self.y)
        error -= self.y * error.sum(axis=0)  # p − y, in a form that keeps a tiny one's digits
        gradient = (error * self.weight) @ self.X  # (3.30), class by class
        return value + (self.penalty * beta**2).sum() / 2, gradient + self.penalty * beta

    def margins(self, beta: Matrix) -> Matrix:
        z = beta @ self.X.T
        leads = (np.einsum("ki,ki->i", self.y, z) - z).T
        return leads[self.y.T == 0].reshape(len(leads), -1)[self.weight > 0].T

    def newton_step(self, beta: Matrix, gradient: Matrix) -> Matrix:
        """Solve (3.29) without forming the Hessian, which has k(d + 1) rows."""
        p, _ = self.probabilities(beta)
        weighted = p * self.weight

        def hessian_times(V: Matrix) -> Matrix:
            change = V @ self.X.T
            change -= np.einsum("ki,ki->i", p, change)
            change *= weighted
            return change @ self.X + self.penalty * V

        def attempt(inverse: Product, max_iter: int) -> tuple[Matrix, bool]:
            # Adding one vector to every βₖ changes no probability, so we keep their sum at zero.
            within = ROUGH if self.solver.is_wide else 1e-20 if self.solver.exact else 1e-3
            return conjugate_gradients(
                hessian_times, gradient, lambda R: inverse(R - R.mean(axis=0)), max_iter, within
            )

        typical = (weighted * (1 - p)).mean(axis=0)  # as if the classes were separate and alike
        if self.solver.is_wide and len(self.X) < beta.shape[1]:
            step, solved = attempt(self.solver.diagonal_inverse(typical), beta.shape[1] // 8)
            if solved:
                return step
        return attempt(self.solver.rough_inverse(typical), min(2 * beta.size, 500))[0]


@dataclass(eq=False, repr=False)
class SoftmaxRegression(OddsModel):
    """Minimise the negative log-likelihood + l2/2·Σₖ‖wₖ‖², by Newton's method."""

    l2: float = 0.0
    max_iter: int = 100
    tol: float = 1e-10

    def own_traits(self) -> Traits:
        return Traits(minds="spread" if self.l2 else "nothing")

    def fit(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> Self:
        X = self._learn_columns(X)
        weight = as_weights(sample_weight, len(X))
        codes = self._learn_classes(y, len(X), weight)
        Y = np.ascontiguousarray(one_hot(codes, len(self.classes_)).T)
        self._maximise_likelihood(SoftmaxLoss, X, Y, weight)
        self.coef_, self.intercept_ = self.path_[-1, :, :-1], self.path_[-1, :, -1]
        return self

    def decision_function(self, X: TableLike) -> Matrix:
        return lead_if_two(super().decision_function(X))
