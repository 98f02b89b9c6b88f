"""What logistic and softmax regression share: the fit, and the cases in which it has no end."""

from ch03.linear_model import DescentModel, LinearClassifier
from ch03.losses import Loss
from ch03.outliers import FAR, Outlier, find_outliers
from common.arrays import Matrix, Vector
from common.checks import check_number
from common.iteration import warn_unconverged

# How far out a value may lie before rounding defeats Newton's method.
REACH_OF_TWO_CLASSES, REACH_OF_MORE = 1e15, 1e7


class OddsModel(LinearClassifier, DescentModel):
    l2: float

    def _maximise_likelihood(
        self, kind: type[Loss], X: Matrix, y: Vector, weight: Vector,
        learning_rate: float | str | None = None,
    ) -> None:  # fmt: skip
        check_number("l2", self.l2)
        outliers = find_outliers(X, weight, self.l2)
        loss, last_step = self._descend(kind, X, y, weight, self.l2, learning_rate, bool(outliers))
        if self.l2 and not outliers:
            return self._warn_if_unconverged()

        margins = loss.margins(last_step[-1])
        all_right = self.l2 == 0 and margins.min() > 1e-9
        for outlier in outliers:
            # A row whose class stays in doubt is one of many such, which the weight is fitted to.
            if abs(margins[:, outlier.row]).max() > 4 and not all_right:
                self._check_reach(outlier, by_newton=learning_rate is None)
        # If the loss has stopped falling while some margins grow, those rows are separable.
        if all_right or (self.l2 == 0 and self.converged_ and loss.pushes_out(*last_step)):
            self.converged_ = False
            return warn_unconverged(
                self,
                "the classes are linearly separable, wholly or in part, so the loss has no minimum "
                "and the weights would grow for ever. Set l2 > 0 for a unique fit.",
            )
        return self._warn_if_unconverged()

    def _check_reach(self, outlier: Outlier, by_newton: bool) -> None:
        limit = REACH_OF_TWO_CLASSES if len(self.classes_) == 2 else REACH_OF_MORE
        if outlier.reach > (limit if by_newton else FAR):
            raise ValueError(
                f"Column {self.columns_.names[outlier.column]!r} has a value {outlier.reach:.0e} "
                "times its usual spread away from the rest, which is too far for this solver. If "
                "it stands for 'unknown', drop or fill it; if not, take the column's logarithm."
            )
