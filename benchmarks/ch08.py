"""Ensembles, on one thread on both sides; one forest is timed on all.

The boosters are counted against scikit-learn's fastest, HistGradientBoosting. Its classic
GradientBoosting and xgboost are shown beside that, and not counted.
"""

from collections.abc import Callable, Iterator
from functools import partial, partialmethod
from typing import Any

import numpy as np
from sklearn import ensemble as peer
from sklearn import linear_model, tree
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import cohen_kappa_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from threadpoolctl import ThreadpoolController
from xgboost import XGBClassifier

import ch03
import ch04
import ch08
from benchmarks.harness import Case
from benchmarks.inputs import Data, classes, real, texts, values

SMALL, TALL = partial(classes, 500, 20), partial(classes, 20_000, 20)
WIDE, TIES = partial(real, "mnist", most=600), partial(classes, 10_000, 10, 5, decimals=0)
CANCER, WINE = partial(real, "breast_cancer"), partial(real, "wine", scaled=True)
DIGITS, TEXT = partial(real, "digits"), partial(texts, 5000, 12)
FEW_VALUES, VALUES = partial(values, 300, 10), partial(values, 5000, 10)
NUMBERS = {"300 × 10": FEW_VALUES, "5,000 × 10": VALUES}
# On a few hundred test rows, two random ensembles differ by this much through chance alone.
random_case = partial(Case, tolerance=0.03)


def coded(model: Any) -> Any:
    return make_pipeline(OrdinalEncoder(), model)


def forests(n_trees: int = 100, n_jobs: int = 1) -> tuple[Any, Any]:
    settings: dict[str, Any] = {"criterion": "gini", "n_jobs": n_jobs, "random_state": 0}
    return (
        ch08.RandomForest(n_trees, **settings),
        peer.RandomForestClassifier(n_trees, max_features="log2", **settings),
    )


def both(name: str, peer_name: str | None = None, **settings: Any) -> tuple[Any, Any]:
    """Our model and the peer's, where the settings have the same names."""
    settings["random_state"] = 0
    return getattr(ch08, name)(**settings), getattr(peer, peer_name or name)(**settings)


def bagging(kind: Any = ch08.Bagging, **settings: Any) -> tuple[Any, Any]:
    ours = kind(ch04.DecisionTreeClassifier("gini"), random_state=0, **settings)
    return ours, peer.BaggingClassifier(random_state=0, **settings)


def kappa_of(function: Any, data: Data) -> float:
    return function(data.y, np.where(data.X[:, 0] > 0, data.y, 0))


class OneThread:
    """HistGradientBoosting has no n_jobs, so OpenMP is limited around each call."""

    def __init__(self, model: Any) -> None:
        self.model, self.pools = model, ThreadpoolController()

    def _call(self, method: str, *arguments: Any) -> Any:
        with self.pools.limit(limits=1, user_api="openmp"):
            return getattr(self.model, method)(*arguments)

    def fit(self, X: Any, y: Any) -> "OneThread":
        self._call("fit", X, y)
        return self

    predict, score = partialmethod(_call, "predict"), partialmethod(_call, "score")


def boosters(
    kind: str, label: str, data: Callable[[], Data], rounds: int, rate: float, case: Any = Case
) -> Iterator[Case]:
    name = f"GradientBoosting{kind}"
    ours, classic = both(name, n_estimators=rounds, learning_rate=rate)
    fastest = getattr(peer, f"Hist{name}")(
        max_iter=rounds, learning_rate=rate, max_depth=3, early_stopping=False
    )
    yield case(name, f"{label}, against HistGradientBoosting", data, ours, OneThread(fastest))
    yield case(name, label, data, ours, classic, peer_name="classic GradientBoosting")


stumps = partial(both, "AdaBoost", "AdaBoostClassifier")
STUMP = tree.DecisionTreeClassifier(max_depth=1, random_state=0)
BOOSTER = "GradientBoostingClassifier"
XGBOOST = partial(XGBClassifier, n_estimators=30, learning_rate=0.3, max_depth=3, n_jobs=1)
OURS = partial(ch08.GradientBoostingClassifier, n_estimators=30, learning_rate=0.3)
MEMBERS = [ch03.LDA(priors="frequency"), ch04.DecisionTreeClassifier("gini", max_depth=3)]
PEER_MEMBERS = [
    ("lda", LinearDiscriminantAnalysis(solver="lsqr")),
    ("tree", tree.DecisionTreeClassifier(max_depth=3, random_state=0)),
]
AVERAGED = [ch03.LinearRegression(), ch04.DecisionTreeRegressor(max_depth=3)]
PEER_AVERAGED = [
    ("line", linear_model.LinearRegression()),
    ("tree", tree.DecisionTreeRegressor(max_depth=3, random_state=0)),
]

CASES = [
    *(
        Case("DecisionStump", name, data, ch08.DecisionStump("gini"), STUMP)
        for name, data in [("breast cancer", CANCER), ("20,000 × 20", TALL)]
    ),
    random_case("AdaBoost", "breast cancer", CANCER, *stumps()),
    Case("AdaBoost", "20,000 × 20", TALL, *stumps()),
    Case(
        "AdaBoost",
        "digits, depth 3",
        DIGITS,
        ch08.AdaBoost(ch04.DecisionTreeClassifier("gini", max_depth=3), 25),
        peer.AdaBoostClassifier(
            tree.DecisionTreeClassifier(max_depth=3), n_estimators=25, random_state=0
        ),
    ),
    random_case("Bagging", "breast cancer", CANCER, *bagging()),
    random_case("Bagging", "10,000 × 10, ties, 5 classes", TIES, *bagging()),
    random_case("BaggingRegressor", "300 × 10", FEW_VALUES, *both("BaggingRegressor")),
    random_case("BaggingRegressor", "5,000 × 10", VALUES, *both("BaggingRegressor")),
    *(
        random_case(
            "RandomSubspace",
            name,
            data,
            *bagging(ch08.RandomSubspace, max_features=0.5, bootstrap=False),
        )
        for name, data in [("breast cancer", CANCER), ("digits", DIGITS)]
    ),
    random_case("RandomForest", "500 × 20", SMALL, *forests()),
    random_case("RandomForest", "wine", WINE, *forests()),
    Case("RandomForest", "20,000 × 20", TALL, *forests()),
    Case("RandomForest", "20,000 × 20, 16 trees, all cores", TALL, *forests(16, -1)),
    random_case("RandomForest", "digits", DIGITS, *forests()),
    random_case("RandomForest", "MNIST, 600 × 784", WIDE, *forests()),
    random_case(
        "RandomForest", "5,000 × 12, text, 50 trees", TEXT, forests(50)[0], coded(forests(50)[1])
    ),
    *(
        random_case(
            "RandomForestRegressor",
            f"{name}, 20 trees",
            data,
            *both("RandomForestRegressor", n_estimators=20, max_features=3),
        )
        for name, data in NUMBERS.items()
    ),
    *boosters("Classifier", "breast cancer", CANCER, 100, 0.1, random_case),
    *boosters("Classifier", "wine", WINE, 100, 0.1, random_case),
    *boosters("Classifier", "20,000 × 20", TALL, 30, 0.3),
    *boosters("Classifier", "60,000 × 5", partial(classes, 60_000, 5), 50, 0.2),
    *boosters("Classifier", "digits", DIGITS, 20, 0.5),
    *boosters("Regressor", "300 × 10", FEW_VALUES, 100, 0.1, random_case),
    *boosters("Regressor", "5,000 × 10", VALUES, 50, 0.1),
    Case(BOOSTER, "20,000 × 20", TALL, OURS(), XGBOOST(), peer_name="xgboost hist"),
    Case(
        BOOSTER,
        "20,000 × 20, 10 rounds, every cut",
        TALL,
        OURS(n_estimators=10, max_bins=None),
        XGBOOST(n_estimators=10, tree_method="exact"),
        peer_name="xgboost exact",
    ),
    *(
        case
        for name, data in [("wine", WINE), ("20,000 × 20", TALL)]
        for case in [
            random_case(
                "Voting",
                name,
                data,
                ch08.Voting(MEMBERS, "soft"),
                peer.VotingClassifier(PEER_MEMBERS, voting="soft"),
            ),
            random_case(
                "Stacking",
                name,
                data,
                ch08.Stacking(MEMBERS, random_state=0),
                peer.StackingClassifier(PEER_MEMBERS),
            ),
        ]
    ),
    *(
        Case("Averaging", *item, ch08.Averaging(AVERAGED), peer.VotingRegressor(PEER_AVERAGED))
        for item in NUMBERS.items()
    ),
    *(
        Case(
            "kappa",
            f"{m:,} labels",
            partial(classes, m, 2, 5),
            partial(kappa_of, ch08.kappa),
            partial(kappa_of, cohen_kappa_score),
            quality=lambda result, data: result,
            measure="κ",
            higher_is_better=None,
            tolerance=1e-9,
        )
        for m in [500, 200_000]
    ),
]
