"""What a fitted SVC or SVR shows: its support vectors, slacks, objectives and KKT violations."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ch06.kernel_model import MAX_ROWS, KernelModel
from ch06.machine import Machine
from common.arrays import Indices, Matrix, Vector
from common.checks import check_choice, check_count, check_number
from common.iteration import warn_unconverged


class SupportVectorModel(KernelModel):
    """`alpha_`, `slack_` and `kkt_violation_` have an entry for each training row.

    With more than two classes they have a row for each pair of classes, as `intercept_` has, and
    the objectives are sums over the pairs. `machines_` holds each pair's whole solution.
    """

    tol: float
    max_iter: int | None  # for each machine; by default 100,000, or 50 for each row if that is more
    shortcuts: bool  # False leaves plain SMO pairs, with working sets as the only device

    @property
    def alpha_(self) -> Vector:
        """The multipliers. In regression, whichever of αᵢ and α̂ᵢ is not 0."""
        return self._by_row(lambda machine: machine.alpha)

    @property
    def slack_(self) -> Vector:
        return self._by_row(lambda machine: machine.slack)

    @property
    def kkt_violation_(self) -> Vector:
        return self._by_row(lambda machine: machine.kkt_violation)

    @property
    def bound_support_(self) -> Indices:
        """The support vectors with α = C (for some pair): they may be inside the margin."""
        return np.unique(np.concatenate([m.rows[m.alpha == m.C] for m in self.machines_]))

    @property
    def free_support_(self) -> Indices:
        """The other support vectors, with 0 < α < C: they lie on the margin."""
        return np.setdiff1d(self.support_, self.bound_support_)

    @property
    def hinge_loss_(self) -> float:
        """Σ ξᵢ, which in regression sums the ε-insensitive loss."""
        return float(sum(machine.slack.sum() for machine in self.machines_))

    @property
    def primal_objective_(self) -> float:
        return sum(machine.primal_objective for machine in self.machines_)

    @property
    def dual_objective_(self) -> float:
        return sum(machine.dual_objective for machine in self.machines_)

    def _by_row(self, read: Callable[[Machine], Vector]) -> Matrix:
        values = np.zeros((len(self.machines_), self.n_samples_))
        for row, machine in zip(values, self.machines_, strict=True):
            row[machine.rows] = read(machine)
        return values[0] if len(values) == 1 else values

    def _prepare(self, X: Matrix, weight: Vector) -> tuple[Matrix, dict[str, Any]]:
        """The rows as the kernel is to see them, and the solver's settings."""
        max_iter = max(100_000, 50 * len(X)) if self.max_iter is None else self.max_iter
        check_count("max_iter", max_iter)
        check_number("tol", self.tol, strict=True)
        check_choice("shortcuts", self.shortcuts, [True, False])
        settings = {"tol": self.tol, "max_iter": max_iter, "shortcuts": self.shortcuts}
        return self._learn_kernel(X, MAX_ROWS, weight), settings

    def _keep(self, machines: list[Machine], X: Matrix, support: Indices, coef: Matrix) -> None:
        self.machines_, self.n_samples_ = machines, len(X)
        self.support_, self.support_vectors_, self.dual_coef_ = support, X[support], coef
        self.intercept_ = np.array([machine.b for machine in machines])
        if self.kernel_.kind == "linear":
            X = X - self.origin_
            w = [machine.dual.c.dot(X.take(machine.rows, 0)) for machine in machines]
            self.coef_ = np.array(w)  # (6.9), (6.47)
            self.intercept_ -= self.coef_ @ self.origin_
        self.n_iter_ = sum(machine.run.n_iter for machine in machines)
        self.converged_ = all(machine.run.converged for machine in machines)
        if not self.converged_:
            gap = max(machine.dual.gap() for machine in machines)
            warn_unconverged(
                self,
                f"the KKT gap is still {gap:.2g} after {self.n_iter_:,} steps. Scale the columns "
                "with ch02.StandardScaler, lower C, or raise max_iter.",
            )
