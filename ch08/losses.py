"""The losses of gradient boosting, each beside its two derivatives.

The scores F have one column per sample, and one row (for softmax, one row per class).
"""

from typing import Protocol

import numpy as np

from common.arrays import Indices, Matrix, Vector, centre, softmax


class Loss(Protocol):
    def start(self, y: Vector, weight: Vector) -> Vector:
        """The best constant scores."""

    def values(self, y: Vector, F: Matrix) -> Vector:
        """The loss of each sample."""

    def derivatives(self, y: Vector, F: Matrix) -> tuple[Matrix, Matrix]:
        """The slope g and the curvature h for each score."""


class SquaredLoss:
    def start(self, y: Vector, weight: Vector) -> Vector:
        return centre(y[:, None].astype(float), weight)[1]

    def values(self, y: Vector, F: Matrix) -> Vector:
        return (F[0] - y) ** 2 / 2

    def derivatives(self, y: Vector, F: Matrix) -> tuple[Matrix, Matrix]:
        return F - y, np.ones(F.shape)


class LogisticLoss:
    """y is 0 or 1, and F the log odds of 1."""

    def start(self, y: Indices, weight: Vector) -> Vector:
        return np.diff(log_shares(y, weight, 2))

    def values(self, y: Indices, F: Matrix) -> Vector:
        return np.log1p(np.exp(-np.abs(F[0]))) + np.maximum(F[0], 0) - y * F[0]  # (3.27)

    def derivatives(self, y: Indices, F: Matrix) -> tuple[Matrix, Matrix]:
        p = 1 / (1 + np.exp(np.minimum(-F, 700)))  # several times quicker than SciPy's expit
        return p - y, p * (1 - p)


class SoftmaxLoss:
    def __init__(self, n_classes: int) -> None:
        self.classes = np.arange(n_classes)[:, None]

    def start(self, y: Indices, weight: Vector) -> Vector:
        return log_shares(y, weight, len(self.classes))

    def values(self, y: Indices, F: Matrix) -> Vector:
        F = F - F.max(axis=0)
        return np.log(np.exp(F).sum(axis=0)) - F[y, np.arange(len(y))]

    def derivatives(self, y: Indices, F: Matrix) -> tuple[Matrix, Matrix]:
        """All classes step at once, so h is twice the Hessian's diagonal, which bounds it."""
        p = softmax(F)
        return p - (y == self.classes), 2 * p * (1 - p)


def log_shares(y: Indices, weight: Vector, n_classes: int) -> Vector:
    return np.log(np.maximum(np.bincount(y, weight, n_classes) / weight.sum(), 1e-15))
