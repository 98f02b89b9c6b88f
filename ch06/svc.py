"""The support vector classifier (§6.1 to §6.4). Its dual is solved by smo.py."""

from dataclasses import dataclass
from itertools import combinations
from math import isinf
from typing import Any, Self

import numpy as np

from ch03.codes import one_vs_one_code
from ch03.multiclass import MAX_LEARNERS, count_votes
from ch06.kernels import KernelLike
from ch06.machine import Machine, Problem
from ch06.support_vectors import SupportVectorModel
from ch06.together import train_together
from common.arrays import TIE, ColumnLike, Indices, Labels, Matrix, TableLike, Vector
from common.checks import as_weights, check_number
from common.estimator import Classifier

HARD = 1e10  # stands in for C = ∞: a margin must be wider than about 1e-5 of the data's size


@dataclass(eq=False, repr=False)
class SVC(SupportVectorModel, Classifier):
    """Support vector classifier: the soft margin (6.35), or with C = inf the hard one (6.6).

    classes_[1] has y = +1. More classes are split one against one (§3.5), with the later class of
    each pair as +1.
    """

    C: float = 1.0
    kernel: KernelLike = "rbf"
    gamma: float | str = "spread"
    degree: int = 3
    coef0: float = 0.0
    tol: float = 1e-3
    max_iter: int | None = None
    shortcuts: bool = True

    def fit(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> Self:
        given = self._learn_columns(X)
        weight = as_weights(sample_weight, len(given))
        codes = self._learn_classes(y, len(given), weight)
        self.code_ = self._pair_code(codes, weight)
        X, settings = self._prepare(given, weight)
        C = self._upper_bounds(X, weight)

        pairs, firsts = [], []
        for column in self.code_.T:
            side = column.take(codes)
            rows = np.logical_and(side, C).nonzero()[0]
            # The solver sees the first row as +1, so the names of the classes cannot steer it.
            firsts.append(float(side[rows[0]]))
            pairs.append(Problem(rows, side[rows] * firsts[-1], C[rows]))
        begun = {}
        if self.shortcuts and len(pairs) > 1:
            order = self.tie_order_.argsort()[codes].argsort(kind="stable")
            begun = train_together(pairs, X, order, self.kernel_, self.tol, settings["max_iter"])
        machines = [begun.get(k) or pair.untrained() for k, pair in enumerate(pairs)]
        for machine in machines:
            if self._hard:  # a hopeless case shows early, and would then crawl on for long
                self._train(machine, X, settings | {"max_iter": min(settings["max_iter"], 2000)})
            self._train(machine, X, settings)
        machines = [m if y > 0 else m.mirrored() for m, y in zip(machines, firsts, strict=True)]
        self._keep(machines, given, *self._by_class(machines, codes))
        return self

    def pair_scores(self, X: TableLike) -> Matrix:
        """f(x) of each pair of classes, in the order of the columns of `code_`."""
        X = self._read(X)
        if self.kernel_.kind == "linear":
            return X @ self.coef_.T + self.intercept_  # (6.7)
        scores = np.tile(self.intercept_, (len(X), 1))
        ends = self.n_support_.cumsum()
        for sides, start, end in zip(self.code_, ends - self.n_support_, ends, strict=True):
            vectors, coef = self.support_vectors_[start:end], self.dual_coef_[:, start:end]
            scores[:, sides != 0] += self.kernel_.expand(X, vectors, coef.T)  # (6.24)
        return scores

    def decision_function(self, X: TableLike) -> Matrix:
        """f(x) for two classes; for more, each class's votes."""
        scores = self.pair_scores(X)
        if len(self.classes_) == 2:
            return scores[:, 0]
        seen_first = -self.tie_order_.argsort() @ self.code_  # its sign settles f(x) = 0
        sides = np.sign(np.where(np.abs(scores) > TIE, scores, seen_first))
        return count_votes(self.code_.astype(float), sides)

    def predict(self, X: TableLike) -> Labels:
        return self._choose(self.decision_function(X))

    @property
    def primal_objective_(self) -> float:
        if self._hard:
            return sum(machine.norm_squared for machine in self.machines_) / 2  # (6.6)
        return super().primal_objective_

    @property
    def _hard(self) -> bool:
        return isinstance(self.C, float) and isinf(self.C) and self.C > 0

    def _pair_code(self, codes: Indices, weight: Vector) -> Matrix:
        n_classes = len(self.classes_)
        if n_classes * (n_classes - 1) // 2 > MAX_LEARNERS:
            raise ValueError(f"{n_classes} classes need more than {MAX_LEARNERS} pairs; use fewer.")
        if not (totals := np.bincount(codes, weight)).all():
            empty = str(self.classes_[totals.argmin()])
            raise ValueError(f"Every row of class {empty!r} has sample_weight 0; drop those rows.")
        return one_vs_one_code(n_classes)

    def _upper_bounds(self, X: Matrix, weight: Vector) -> Vector:
        if self._hard:
            return (weight > 0) * HARD / (np.abs(self.kernel_.diagonal(X)).max() or 1)
        check_number("C, unless it is inf,", self.C, 0, 1e100, strict=True)
        return self.C * weight

    def _train(self, machine: Machine, X: Matrix, settings: dict[str, Any]) -> None:
        machine.train(X, self.kernel_, **settings)
        if self._hard and (machine.alpha == machine.C).any():
            raise ValueError(
                "C=inf asks for a hard margin, but this kernel does not separate the classes, or "
                "only by a hair. Use a finite C or another kernel, or scale the columns."
            )

    def _by_class(self, machines: list[Machine], codes: Indices) -> tuple[Indices, Matrix]:
        """The support vectors class by class, and their αᵢyᵢ against each other class in turn."""
        n_classes = len(self.classes_)
        coef = np.zeros((n_classes - 1, len(codes)))
        for (first, second), machine in zip(
            combinations(range(n_classes), 2), machines, strict=True
        ):
            coef[np.where(machine.y > 0, first, second - 1), machine.rows] = machine.dual.c
        support = np.flatnonzero(coef.any(axis=0))
        support = support[codes[support].argsort(kind="stable")]
        self.n_support_ = np.bincount(codes[support], minlength=n_classes)
        return support, coef[:, support]
