"""Logistic regression (§3.3). Its loss is in losses.py, and its two solvers in descent.py."""

from dataclasses import dataclass
from typing import Self

from scipy.special import logit

from ch03.losses import LogisticLoss
from ch03.odds_model import OddsModel
from common.arrays import ColumnLike, Labels, TableLike
from common.checks import as_weights, check_choice, check_number
from common.estimator import Traits


@dataclass(eq=False, repr=False)
class LogisticRegression(OddsModel):
    """Minimise (3.27) + l2/2·‖w‖². Predict classes_[1] when its probability passes `threshold`."""

    l2: float = 0.0
    solver: str = "newton"
    threshold: float = 0.5
    learning_rate: float | str = "auto"
    max_iter: int | None = None  # 100 Newton steps, or 10,000 gradient steps
    tol: float = 1e-10

    def own_traits(self) -> Traits:
        return Traits(minds="spread" if self.l2 else "nothing")

    def fit(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> Self:
        check_choice("solver", self.solver, ["newton", "gd"])
        check_number("threshold", self.threshold, 0, 1)
        X = self._learn_columns(X)
        weight = as_weights(sample_weight, len(X))
        y = self._learn_classes(y, len(X), weight)
        if len(self.classes_) > 2:
            raise ValueError(
                f"LogisticRegression takes two classes, but y has {len(self.classes_)}. "
                "Use SoftmaxRegression, or wrap it in OneVsRest, OneVsOne or ECOC."
            )
        rate = self.learning_rate if self.solver == "gd" else None
        self._maximise_likelihood(LogisticLoss, X, y.astype(float), weight, rate)  # (3.28)
        self.coef_, self.intercept_ = self.path_[-1:, :-1], self.path_[-1:, -1]
        return self

    def predict(self, X: TableLike) -> Labels:
        return self._choose(self.decision_function(X) - logit(self.threshold))  # (3.46), (3.47)
