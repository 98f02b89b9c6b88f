"""Decision trees."""

from functools import partial
from typing import Any

import numpy as np
from sklearn import tree as peer
from sklearn.base import clone
from sklearn.metrics import mutual_info_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

import ch04
from benchmarks.harness import Case
from benchmarks.inputs import Data, classes, real, texts, values


def with_gaps(m: int, d: int) -> Data:
    data = classes(m, d)
    for X in data.X, data.X_test:
        X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    return data


def score_over_ties(model: Any, data: Data) -> float:
    """The mean test score over shuffled columns.

    Equally good splits are common, and on a small test set the choice among them moves the score
    by several points. Both sides choose by the order in which they meet the columns.
    """
    rng, scores = np.random.default_rng(0), []
    for _ in range(100 if data.X.size < 10_000 else 10):
        order = rng.permutation(data.X.shape[1])
        X, X_test = (table.take(order, axis=1) for table in (data.X, data.X_test))
        scores.append(clone(model).fit(X, data.y).score(X_test, data.y_test))
    return float(np.mean(scores))


small = partial(Case, quality=score_over_ties, measure="mean test score", tolerance=0.02)
large = partial(Case, tolerance=0.02)
TREE, REGRESSOR = "DecisionTreeClassifier", "DecisionTreeRegressor"


def gini(**settings: Any) -> tuple[Any, Any]:
    theirs = peer.DecisionTreeClassifier(random_state=0, **settings)
    return ch04.DecisionTreeClassifier("gini", **settings), theirs


def gain() -> tuple[Any, Any]:
    theirs = peer.DecisionTreeClassifier(criterion="entropy", random_state=0)
    return ch04.DecisionTreeClassifier(), theirs


def squared(**settings: Any) -> tuple[Any, Any]:
    theirs = peer.DecisionTreeRegressor(random_state=0, **settings)
    return ch04.DecisionTreeRegressor(**settings), theirs


def after(encoder: Any) -> Any:
    return make_pipeline(encoder, peer.DecisionTreeClassifier(random_state=0))


CASES = [
    small(TREE, "iris", partial(real, "iris"), *gini()),
    small(TREE, "wine, DataFrame, entropy", partial(real, "wine", frame=True), *gain()),
    small(TREE, "breast cancer", partial(real, "breast_cancer"), *gini()),
    small(TREE, "500 × 10", partial(classes, 500, 10), *gini()),
    small(
        TREE,
        "house votes, text with gaps",
        partial(real, "house_votes", frame=True),
        ch04.DecisionTreeClassifier("gini", branching="binary", gaps="learn"),
        after(OrdinalEncoder()),
    ),
    small(REGRESSOR, "300 × 10", partial(values, 300, 10), *squared()),
    small(REGRESSOR, "300 × 10, depth 4", partial(values, 300, 10), *squared(max_depth=4)),
    small(TREE, "digits", partial(real, "digits"), *gini()),
    large(TREE, "MNIST, 3,500 × 784", partial(real, "mnist"), *gini()),
    large(TREE, "50,000 × 20", partial(classes, 50_000, 20), *gini()),
    large(TREE, "20,000 × 20, entropy", partial(classes, 20_000, 20), *gain()),
    large(TREE, "50,000 × 20, ties", partial(classes, 50_000, 20, decimals=0), *gini()),
    large(TREE, "10,000 × 20, 10 classes", partial(classes, 10_000, 20, 10), *gini()),
    small(TREE, "600 × 1,000", partial(classes, 600, 1000), *gini()),
    large(
        TREE,
        "20,000 × 20, gaps",
        partial(with_gaps, 20_000, 20),
        ch04.DecisionTreeClassifier("gini", gaps="learn"),
        gini()[1],
    ),
    large(
        TREE,
        "50,000 × 20, text",
        partial(texts, 50_000, 20),
        ch04.DecisionTreeClassifier("gini", branching="binary"),
        after(OneHotEncoder(sparse_output=False)),
    ),
    *(
        Case(
            "information_gain", f"{m:,} text values", partial(texts, m, 1, 4),
            lambda data: ch04.information_gain(data.X["c0"], data.y),
            lambda data: mutual_info_score(data.X["c0"], data.y) / np.log(2),
            lambda gain, _: gain, "bits", None, 1e-9,
        )
        for m in [400, 100_000]
    ),
    large(REGRESSOR, "30,000 × 20", partial(values, 30_000, 20), *squared()),
]  # fmt: skip
