"""One solved dual, and all that can be read from it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ch06.dual import Dual
from ch06.kernels import Kernel
from ch06.solver import UNTRAINED, Run, solve
from common.arrays import Indices, Matrix, Vector


@dataclass
class Machine:
    """A two-class or regression machine. Each vector has one entry for each of its `rows`."""

    rows: Indices  # positions in the training table
    y: Vector
    dual: Dual
    b: float = 0.0
    run: Run = UNTRAINED

    def train(self, X: Matrix, kernel: Kernel, **settings: Any) -> None:
        """Finish the dual from where it stands. X is the whole training table."""
        if not self.run.converged:
            X = X if len(self.rows) == len(X) else X[self.rows]
            self.run = solve(self.dual, X, self.y, kernel, before=self.run, **settings)
        self.b = self.dual.bias()

    def mirrored(self) -> "Machine":
        """The same machine with the two classes exchanged."""
        run = self.run._replace(mirrored=True)
        return Machine(self.rows, -self.y, self.dual.mirrored(), -self.b, run)

    @property
    def alpha(self) -> Vector:
        return np.abs(self.dual.c)

    @property
    def f(self) -> Vector:
        return self.y - self.dual.residual + self.b  # (6.24), (6.56)

    @property
    def slack(self) -> Vector:
        """ξ: the hinge loss (6.31), or the ε-insensitive loss (6.44)."""
        dual, shortfall = self.dual, self.y - self.f
        too_low = (shortfall - dual.epsilon) * (dual.high > 0)
        too_high = (-shortfall - dual.epsilon) * (dual.low < 0)
        return np.maximum(np.maximum(too_low, too_high), 0)

    @property
    def norm_squared(self) -> float:
        """‖w‖² = ΣΣ cᵢcⱼ κ(xᵢ, xⱼ)."""
        return float(self.dual.c @ (self.y - self.dual.residual))

    @property
    def C(self) -> Vector:
        return np.maximum(self.dual.high, -self.dual.low)

    @property
    def primal_objective(self) -> float:
        return float(self.norm_squared / 2 + self.C @ self.slack)  # (6.35), (6.45)

    @property
    def dual_objective(self) -> float:
        return self.dual.objective(self.y)  # (6.40), (6.51)

    @property
    def kkt_violation(self) -> Vector:
        """How far f would have to move at each sample to meet (6.41) or (6.52)."""
        return np.maximum(np.maximum(self.dual.floors - self.b, self.b - self.dual.ceilings), 0)


class Problem(NamedTuple):
    """What a two-class machine is to learn: its rows, their labels ±1 and their bounds on α."""

    rows: Indices
    y: Vector
    C: Vector

    def untrained(self) -> Machine:
        return Machine(self.rows, self.y, Dual.of_classes(self.y, self.C))
