"""Linear models."""

from functools import partial
from typing import Any

import numpy as np
from sklearn import linear_model as peer
from sklearn import multiclass
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import log_loss

import ch03
from benchmarks.harness import Case
from benchmarks.inputs import Data, classes, real, values


def penalised_log_loss(model: Any, data: Data) -> float:
    return (
        log_loss(data.y, model.predict_proba(data.X), normalize=False) + np.sum(model.coef_**2) / 2
    )


def lasso_loss(model: Any, data: Data) -> float:
    error = np.mean((model.predict(data.X) - data.y) ** 2)
    return error / 2 + model.alpha * np.abs(model.coef_).sum()


def minimising(loss: Any) -> partial[Case]:
    return partial(Case, quality=loss, measure="loss", higher_is_better=False, tolerance=1e-4)


logistic, lasso = minimising(penalised_log_loss), minimising(lasso_loss)
NEWTON, LBFGS = (
    peer.LogisticRegression(solver="newton-cholesky"),
    peer.LogisticRegression(max_iter=1000),
)
BALANCED = peer.LogisticRegression(solver="newton-cholesky", class_weight="balanced")
NEWTON_CG = peer.LogisticRegression(solver="newton-cg")
# On wide tables the default tol stops over 0.01% above the minimum, which is not equal quality.
TIGHT = peer.LogisticRegression(tol=1e-5, max_iter=1000)
TIGHT_CG = peer.LogisticRegression(solver="newton-cg", tol=1e-5)
LEARNER = ch03.LogisticRegression(l2=1)
SMALL, TALL, WIDE = (
    partial(values, 300, 10),
    partial(values, 100_000, 50),
    partial(values, 600, 2000),
)
CANCER, WINE = partial(real, "breast_cancer", scaled=True), partial(real, "wine", scaled=True)
DIGITS, TWO = partial(real, "digits", scaled=True), partial(classes, 100_000, 50)
FIVE, MNIST = partial(classes, 20_000, 30, 5), partial(real, "mnist", scaled=True, most=1500)

CASES = [
    Case("LinearRegression", "300 × 10", SMALL, ch03.LinearRegression(), peer.LinearRegression()),
    Case(
        "LinearRegression", "100,000 × 50", TALL, ch03.LinearRegression(), peer.LinearRegression()
    ),
    Case("Ridge", "300 × 10", SMALL, ch03.Ridge(), peer.Ridge()),
    Case("Ridge", "100,000 × 50", TALL, ch03.Ridge(), peer.Ridge()),
    Case("Ridge", "600 × 2,000", WIDE, ch03.Ridge(), peer.Ridge()),
    lasso("Lasso", "300 × 10", SMALL, ch03.Lasso(0.05), peer.Lasso(0.05)),
    lasso("Lasso", "100,000 × 50", TALL, ch03.Lasso(0.05), peer.Lasso(0.05, precompute=True)),
    lasso("Lasso", "600 × 2,000", WIDE, ch03.Lasso(0.05), peer.Lasso(0.05)),
    logistic("LogisticRegression", "breast cancer", CANCER, LEARNER, NEWTON),
    logistic("LogisticRegression", "100,000 × 50", TWO, LEARNER, LBFGS),
    logistic(
        "LogisticRegression", "100,000 × 50", TWO, LEARNER, NEWTON, peer_name="newton-cholesky"
    ),
    logistic("LogisticRegression", "600 × 2,000", partial(classes, 600, 2000), LEARNER, TIGHT),
    logistic("SoftmaxRegression", "20,000 × 30, 5 classes", FIVE, ch03.SoftmaxRegression(1), LBFGS),
    logistic("SoftmaxRegression", "MNIST, 1,500 rows", MNIST, ch03.SoftmaxRegression(1), TIGHT_CG),
    logistic("SoftmaxRegression", "wine", WINE, ch03.SoftmaxRegression(1), LBFGS),
    logistic("SoftmaxRegression", "digits", DIGITS, ch03.SoftmaxRegression(1), NEWTON_CG),
    Case(
        "LDA",
        "wine, DataFrame",
        partial(real, "wine", frame=True),
        ch03.LDA(priors="frequency"),
        LinearDiscriminantAnalysis(),
    ),
    Case("LDA", "100,000 × 50", TWO, ch03.LDA(), LinearDiscriminantAnalysis(solver="lsqr")),
    Case(
        "LDA",
        "100,000 × 50",
        TWO,
        ch03.LDA(),
        LinearDiscriminantAnalysis(),
        peer_name="default svd",
    ),
    *(
        case
        for name, data in [("wine", WINE), ("digits", DIGITS)]
        for case in [
            Case(
                "OneVsOne",
                name,
                data,
                ch03.OneVsOne(LEARNER),
                multiclass.OneVsOneClassifier(NEWTON),
            ),
            Case(
                "OneVsRest",
                name,
                data,
                ch03.OneVsRest(LEARNER),
                multiclass.OneVsRestClassifier(NEWTON),
            ),
        ]
    ),
    *(
        Case("Rebalanced", name, data, ch03.Rebalanced(LEARNER), BALANCED)
        for name, data in [("breast cancer", CANCER), ("8,000 × 12", partial(classes, 8000, 12))]
    ),
    *(
        Case(
            "ECOC",
            f"{name}, {n_bits} bits",
            data,
            ch03.ECOC(LEARNER, n_bits=n_bits, random_state=0),
            multiclass.OutputCodeClassifier(NEWTON, code_size=3, random_state=0),
        )
        for name, data, n_bits in [
            ("400 × 10, 6 classes", partial(classes, 400, 10, 6), 18),
            ("digits, 400 rows", partial(DIGITS, most=400), 30),
            ("digits", DIGITS, 30),
        ]
    ),
]
