"""The kernels of Table 6.1: κ(x, z) = φ(x)ᵀφ(z) (6.22), computed without φ.

A kernel model has the settings `kernel`, `gamma`, `degree` and `coef0`. In `fit` it calls
`Kernel.of(self, X)`, and `kernel(A, B)` is then the matrix of κ over the rows of A and B.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np

from common.arrays import Matrix, Vector, centre, row_blocks
from common.checks import check_choice, check_count, check_number
from common.distances import minkowski, squared_norms
from common.estimator import LARGEST, Traits

KernelLike: TypeAlias = str | Callable[[Matrix, Matrix], Matrix]
NAMES = ["linear", "poly", "rbf", "laplacian", "sigmoid"]
TILE = 512  # a square of this many rows and columns stays in the processor's cache


@dataclass(frozen=True)
class Kernel:
    """A kernel of Table 6.1, or your own: `Kernel("rbf", gamma)(A, B)` is the matrix of κ.

    `kind` is a name, or a function of two matrices. With gamma = 1, "poly" is the book's (xᵀz)ᵈ.
    """

    kind: KernelLike = "rbf"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        """A new matrix with κ(a, b) for each row a of A and b of B."""
        match self.kind:
            case "linear":
                return A @ B.T  # Table 6.1
            case "poly":
                with np.errstate(over="ignore", invalid="ignore"):
                    K = _power(self.gamma * A @ B.T + self.coef0, self.degree)  # Table 6.1
                return _checked(K, A, B)
            case "rbf":
                return _gaussian(A, B, self.gamma)  # Table 6.1, γ = 1/(2σ²)
            case "laplacian":
                return np.exp(-self.gamma * minkowski(A, B))  # Table 6.1, γ = 1/σ
            case "sigmoid":
                return np.tanh(self.gamma * A @ B.T + self.coef0)  # Table 6.1, β = γ, θ = coef0
            case function if callable(function):
                return _checked(np.array(function(A, B), dtype=float, order="C"), A, B)
        raise ValueError(f"kernel must be a function or one of {NAMES}, not {self.kind!r}.")

    def matrix(self, X: Matrix) -> Matrix:
        """The kernel matrix of Theorem 6.1. It is symmetric, so only half of it is computed."""
        if len(X) < 256 or self.kind == "linear" or callable(self.kind):
            return self(X, X)
        K = np.empty((len(X), len(X)))
        for rows in row_blocks(len(X), 1, max(96, len(X) // 8, X.shape[1] // 2)):
            K[rows, : rows.stop] = self(X[rows], X[: rows.stop])
            K[: rows.start, rows] = K[rows, : rows.start].T
        return K

    def diagonal(self, X: Matrix) -> Vector:
        """κ(x, x) for each row."""
        return np.concatenate([self(X[b], X[b]).diagonal() for b in row_blocks(len(X), 1, 64)])

    def expand(self, A: Matrix, B: Matrix, weights: Matrix) -> Matrix:
        """Σⱼ weightsⱼ κ(a, bⱼ) for each row a, as in (6.24), never holding the whole matrix."""
        if self.kind == "linear":
            return A @ (B.T @ weights)  # w first (6.9), then (6.7)
        sums = np.zeros((len(A), *weights.shape[1:]))
        for columns in row_blocks(len(B), 1, TILE):
            for rows in row_blocks(len(A), min(len(B), TILE), TILE**2):
                sums[rows] += self(A[rows], B[columns]) @ weights[columns]
        return sums

    @classmethod
    def of(cls, model: Any, X: Matrix, weight: Vector | None = None) -> Self:
        """The kernel that a model's settings ask for, given its training rows."""
        if not callable(model.kernel):
            check_choice("kernel", model.kernel, NAMES)
        check_count("degree", model.degree)
        check_number("coef0", model.coef0, -np.inf)
        gamma = model.gamma
        if isinstance(gamma, str):
            gamma = _named_gamma(gamma, model.kernel, X, weight)
        check_number("gamma", gamma, strict=True)
        return cls(model.kernel, float(gamma), int(model.degree), float(model.coef0))


def kernel_traits(model: Any) -> Traits:
    """Every kernel lets a wide column outweigh a narrow one. A linear one also minds the size."""
    return Traits(minds="size" if model.kernel == "linear" else "spread")


def _named_gamma(rule: str, kind: KernelLike, X: Matrix, weight: Vector | None) -> float:
    """By "spread", 1 over the typical size of what γ multiplies. The rest are scikit-learn's."""
    check_choice("gamma, if not a number,", rule, ["spread", "scale", "auto"])
    if rule == "auto" or kind == "linear":
        return 1 / X.shape[1]
    weight = np.ones(len(X)) if weight is None else weight
    centred, mean = centre(X, weight)
    size = weight @ squared_norms(centred) / weight.sum()
    if rule == "scale":
        size += len(mean) * mean.var()
    elif kind == "laplacian":
        size = np.sqrt(size)
    elif kind != "rbf":
        size += mean @ mean
    return 1 / size if size > 1e-300 else 1.0


def _gaussian(A: Matrix, B: Matrix, gamma: float) -> Matrix:
    """exp(−γ‖a − b‖²), with the whole exponent 2γaᵀb − γ‖a‖² − γ‖b‖² in one matrix product."""
    left, right = np.ones((len(A), A.shape[1] + 2)), np.ones((len(B), B.shape[1] + 2))
    unit = (2 * gamma / np.log(2)) ** 0.5  # for a power of 2, which is quicker than one of e
    for X, side, column in (A, left, -1), (B, right, -2):
        side[:, :-2] = near = (X - B[0]) * unit  # far from 0 the terms would cancel
        side[:, column] = -0.5 * squared_norms(near)
    if min(left[:, -1].min(), right[:, -2].min()) < -1e5:  # they still would: subtract first
        return np.exp(-gamma * minkowski(A, B) ** 2)
    exponent = left @ right.T
    return np.exp2(exponent, out=exponent)


def _power(base: Matrix, degree: int) -> Matrix:
    """By squaring, which is many times faster than NumPy's general power."""
    if degree == 1:
        return base
    square = _power(base, degree // 2) ** 2
    return np.multiply(square, base, out=square) if degree % 2 else square


def _checked(K: Matrix, A: Matrix, B: Matrix) -> Matrix:
    if K.shape != (len(A), len(B)):
        raise ValueError(
            f"kernel(A, B) must give one value for each pair of rows, in shape {len(A), len(B)}, "
            f"but gave shape {K.shape}."
        )
    if not -LARGEST < K.min() <= K.max() < LARGEST:
        raise ValueError("The kernel gave a huge value or NaN. Scale the columns, or lower gamma.")
    return K
