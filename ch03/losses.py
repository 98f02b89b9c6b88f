"""The losses of §3.2 and §3.3, each with its derivatives.

As in the book, a row of X is x̂ = (x; 1) and the parameters are β = (w; b).
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit

from ch03.hessian import HessianSolver
from common.arrays import Matrix, Vector


@dataclass
class Loss:
    """A sum over the samples, plus ½ Σⱼ penaltyⱼ βⱼ²."""

    X: Matrix
    y: Vector
    weight: Vector
    penalty: Vector
    origin: Vector | float = field(default=0, kw_only=True)  # already subtracted from each x
    has_outliers: bool = field(default=False, kw_only=True)  # see outliers.py
    curvature = 1.0  # the most that one sample's loss can curve in its score

    @classmethod
    def of(
        cls, X: Matrix, y: Vector, weight: Vector | None = None, l2: float = 0,
        origin: Vector | float = 0,
    ) -> Self:  # fmt: skip
        """The loss on the rows x̂ = (x − origin; 1). The penalty spares the intercept."""
        m, d = X.shape
        X_hat = np.empty((m, d + 1), order="F" if X.flags.f_contiguous else "C")
        np.subtract(X, origin, out=X_hat[:, :d])
        X_hat[:, d] = 1
        weight = np.ones(m) if weight is None else weight
        return cls(X_hat, y, weight, np.array([l2] * d + [0.0]), origin=origin)

    def start(self) -> Vector:
        return np.zeros(self.X.shape[1])

    def evaluate(self, beta: Vector) -> tuple[float, Vector]:
        """The value and the gradient at β."""
        raise NotImplementedError

    def curvatures(self, beta: Vector) -> Vector:
        """The second derivative of each sample's loss in its score."""
        raise NotImplementedError

    def margins(self, beta: Vector) -> Matrix:
        """A classifier's lead of each sample's own class, in a row for each rival class."""
        raise NotImplementedError

    def pushes_out(self, before: Vector, after: Vector) -> bool:
        """Whether a step from one β to the other made some margin clearly larger."""
        growth = self.margins(after - before)
        return bool((growth > 0.1).any() and (growth > 0.1 + 1e-3 * abs(self.margins(after))).any())

    def hessian(self, beta: Vector) -> Matrix:
        return self.solver.hessian(self.curvatures(beta))  # (3.31)

    def newton_step(self, beta: Vector, gradient: Vector) -> Vector:
        return self.solver.step(lambda: self.curvatures(beta), gradient)  # (3.29)

    @cached_property
    def solver(self) -> HessianSolver:
        origin = np.zeros(len(self.penalty))
        origin[:-1] = self.origin
        return HessianSolver(self.X, self.penalty, origin, exact=self.has_outliers)


class SquaredLoss(Loss):
    """Half the squared error (3.9), so that its gradient is (3.10) without the 2."""

    def evaluate(self, beta: Vector) -> tuple[float, Vector]:
        residual = self.X @ beta - self.y
        value = self.weight @ residual**2 / 2  # (3.9)
        gradient = (self.weight * residual) @ self.X  # (3.10)
        return value + self.penalty @ beta**2 / 2, gradient + self.penalty * beta

    def curvatures(self, beta: Vector) -> Vector:
        return self.weight


class LogisticLoss(Loss):
    """The negative log-likelihood (3.27), for labels y of 0 and 1."""

    curvature = 0.25

    def evaluate(self, beta: Vector) -> tuple[float, Vector]:
        z = self.X @ beta
        # ln(1 + eᶻ) = max(z, 0) + ln(1 + e^−|z|), in which nothing overflows.
        terms = np.maximum(z, 0) - self.y * z + np.log1p(np.exp(-np.abs(z)))  # (3.27)
        sign = 1 - 2 * self.y
        error = sign * expit(sign * z)  # p₁ − y by (3.23), in a form that keeps a tiny one's digits
        gradient = (self.weight * error) @ self.X  # (3.30)
        return self.weight @ terms + self.penalty @ beta**2 / 2, gradient + self.penalty * beta

    def curvatures(self, beta: Vector) -> Vector:
        p = expit(-np.abs(self.X @ beta))  # the smaller of p₀ and p₁, which keeps its digits
        return self.weight * p * (1 - p)  # (3.31)

    def margins(self, beta: Vector) -> Matrix:
        return ((2 * self.y - 1) * (self.X @ beta))[None, self.weight > 0]
