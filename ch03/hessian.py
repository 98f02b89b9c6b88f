"""Solve H·step = ∇ℓ (3.29) for a Hessian of the form H = Σᵢ cᵢ x̂ᵢx̂ᵢᵀ + diag(penalty).

Forming H costs m·d² operations, and a gradient only m·d. So on a large table we avoid forming it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ch03.algebra import (
    Product,
    conjugate_gradients,
    inverse_root,
    rounding_noise,
    solve,
    weighted_gram,
)
from common.arrays import Matrix, Vector

LONG = 10_000  # rows
WIDE = 150  # columns
ROUGH = 0.02  # on a wide table, many steps this inexact cost less than a few good ones


@dataclass
class HessianSolver:
    X: Matrix
    penalty: Vector
    origin: Vector  # what was subtracted from each column, which bounds its rounding error
    exact: bool = False  # take no short cut
    root: Matrix | None = None  # T with T Tᵀ = H⁻¹, kept from an earlier step
    last_size: float = 0  # ∇ℓᵀH⁻¹∇ℓ in the last step
    kept: tuple[float, Matrix] | None = None  # Σᵢ cᵢ and H⁻¹, for `rough_inverse`

    def step(self, curvatures: Callable[[], Vector], gradient: Vector) -> Vector:
        """H⁻¹∇ℓ. `curvatures` gives the cᵢ, if they are needed."""
        if self.root is None or not self._still_good(gradient @ self.root):
            c, self.root = curvatures(), None
            if self.is_wide and (step := self._from_products(c, gradient)) is not None:
                return step
            H = self.hessian(c)
            if len(self.X) < LONG and (step := solve(H, gradient)) is not None:
                return step
            self.root = self._inverse_root(H, c)
        scaled = gradient @ self.root
        self.last_size = scaled @ scaled
        return self.root @ scaled

    def hessian(self, c: Vector) -> Matrix:
        return weighted_gram(self.X, c) + np.diag(self.penalty)  # (3.31)

    @cached_property
    def is_wide(self) -> bool:
        """Whether products with H are worth trying. A penalty keeps H away from singular."""
        return self.X.shape[1] > WIDE and bool(self.penalty.any()) and not self.exact

    def rough_inverse(self, c: Vector) -> Product:
        """Multiplies rows by H⁻¹. A wide table keeps the last H until the curvature has halved."""
        if not self.is_wide:
            T = self._inverse_root(self.hessian(c), c)
            return lambda R: R @ T @ T.T
        if self.kept is None or c.sum() < self.kept[0] / 2:
            T = self._inverse_root(self.hessian(c), c)
            self.kept = c.sum(), T @ T.T
        inverse = self.kept[1]
        return lambda R: R @ inverse

    def diagonal_inverse(self, c: Vector) -> Product:
        """Divides by roughly the diagonal of H."""
        diagonal = np.maximum(c.mean() * self._squared_lengths + self.penalty, 1e-300)
        return lambda R: R / diagonal

    def _still_good(self, scaled_gradient: Vector) -> bool:
        """On a long table, keep the last H while each step cuts the gradient twentyfold."""
        size = float(scaled_gradient @ scaled_gradient)
        return len(self.X) >= LONG and size < self.last_size / 400

    def _from_products(self, c: Vector, gradient: Vector) -> Vector | None:
        """The step by conjugate gradients, or None if forming H would be quicker."""

        def times(v: Vector) -> Vector:
            X = self._short_floats
            return (c * (X @ v.astype(X.dtype))).astype(X.dtype) @ X + self.penalty * v

        rough, max_iter = self.diagonal_inverse(c), len(gradient) // 4
        step, solved = conjugate_gradients(times, gradient, rough, max_iter, ROUGH)
        return step if solved else None

    def _inverse_root(self, H: Matrix, c: Vector) -> Matrix:
        """T with T Tᵀ = H⁻¹, taking no step in directions where H is zero."""
        noise = rounding_noise(self.origin * np.sqrt(c.sum()), np.sqrt(H.diagonal()))
        return inverse_root(
            H, noise, lambda V: weighted_gram(self.X @ V, c) + (V.T * self.penalty) @ V
        )

    @cached_property
    def _short_floats(self) -> Matrix:
        """X in half the memory. That is enough for a step, since the next gradient corrects it."""
        return self.X.astype(np.float32) if self._squared_lengths.max() < 1e16 else self.X

    @cached_property
    def _squared_lengths(self) -> Vector:
        return np.einsum("ij,ij->j", self.X, self.X)
