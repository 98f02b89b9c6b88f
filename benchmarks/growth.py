"""How time and memory grow with ten times the rows: python -m benchmarks.growth [--write]"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import ch02
import ch03
import ch04
import ch05
import ch06
import ch07
import ch08
import ch09
import ch10
from benchmarks.harness import peak_megabytes, race
from benchmarks.inputs import Data, blobs, classes, texts, values
from common.cli import use_utf8
from common.iteration import progress
from common.report import Report, Table
from docs.refresh import refresh_pages
from docs.results import ROOT

TABLE, CLOUDS, PLANE = partial(classes, d=20), partial(blobs, d=10, k=5), partial(blobs, d=2, k=5)
MANY, NUMBERS = partial(classes, d=20, k=5), partial(values, d=20)
IMAGES, TEXT = partial(classes, d=256), partial(texts, d=8)
BLOCKS, DEEP = "m, and bounded blocks", "m log m × depth"


class Entry(NamedTuple):
    model: Any  # or a function of X and y
    data: Callable[[int], Data]
    rows: int  # the larger number
    time: str = "m"
    memory: str = "m"
    detail: str = ""


def auc(X: Any, y: Any) -> Any:
    return ch02.auc(y, X[:, 0])


def querying(model: Any, data: Callable[[int], Data]) -> Entry:
    def job(X: Any, y: Any) -> Any:
        return model.fit(X, y).predict(X[: len(X) // 10])

    job.__name__ = type(model).__name__
    return Entry(job, data, 100_000, "m²", BLOCKS, "m/10 queries")


def DBSCAN(X: Any, y: Any) -> Any:
    """The radius shrinks with the rows, so that a sample keeps about as many neighbours."""
    return ch09.DBSCAN(20 / len(X) ** 0.5).fit(X)


def network(kind: Any, data: Callable[[int], Data], rows: int, **settings: Any) -> Entry:
    model = kind(batch_size=64, max_iter=3, tol=None, goal=0, random_state=0, **settings)
    return Entry(model, data, rows, detail="3 epochs")


LEARNER, LINE = ch03.LogisticRegression(1), ch03.Ridge()
MEMBERS = [ch03.LDA(), ch07.NaiveBayes()]
ENTRIES = [
    Entry(auc, TABLE, 1_000_000, "m log m"),
    Entry(ch02.StandardScaler(), TABLE, 300_000),
    Entry(ch02.MinMaxScaler(), TABLE, 300_000),
    Entry(ch02.SimpleImputer(), TABLE, 300_000),
    Entry(ch02.OneHotEncoder(), TEXT, 300_000),
    Entry(ch02.Pipeline([ch02.StandardScaler()], LINE), NUMBERS, 200_000),
    *(Entry(m, NUMBERS, 200_000) for m in [ch03.LinearRegression(), LINE, ch03.Lasso(0.05)]),
    *(Entry(m, TABLE, 200_000) for m in [LEARNER, ch03.LDA(), ch03.Rebalanced(LEARNER)]),
    Entry(ch03.SoftmaxRegression(1), MANY, 200_000),
    *(Entry(k(LEARNER), MANY, 200_000) for k in [ch03.OneVsOne, ch03.OneVsRest]),
    Entry(ch03.ECOC(LEARNER, random_state=0), MANY, 200_000),
    Entry(ch04.DecisionTreeClassifier("gini"), TABLE, 100_000, DEEP),
    Entry(ch04.DecisionTreeRegressor(), NUMBERS, 100_000, DEEP),
    Entry(ch04.LogisticTree(max_depth=4), TABLE, 50_000, "m log m", detail="depth 4"),
    Entry(ch04.MultivariateTree(max_depth=4), TABLE, 50_000, "m log m", detail="depth 4"),
    Entry(ch05.Perceptron(max_iter=3, random_state=0), TABLE, 200_000, detail="3 epochs"),
    network(ch05.BPNetwork, TABLE, 100_000),
    network(ch05.ElmanNetwork, TABLE, 20_000),
    network(ch05.ConvNet, IMAGES, 10_000),
    Entry(ch05.RBFNetwork(random_state=0), TABLE, 100_000),
    Entry(ch05.SOM((5, 5), max_iter=2, random_state=0), CLOUDS, 20_000, detail="2 epochs"),
    Entry(ch06.SVC(), TABLE, 20_000, "m² to m³", BLOCKS),
    Entry(ch06.SVC(kernel="linear"), TABLE, 100_000, detail="linear"),
    Entry(ch06.SVR(), NUMBERS, 10_000, "m² to m³", BLOCKS),
    Entry(ch06.ReducedSVC(random_state=0), TABLE, 5000, "m² to m³", BLOCKS),
    Entry(ch06.KernelLogisticRegression(), TABLE, 3000, "m³", "m²"),
    Entry(ch06.KernelLDA(), TABLE, 3000, "m³", "m²"),
    Entry(ch07.NaiveBayes(), TABLE, 200_000),
    *(Entry(k(), TEXT, 200_000) for k in [ch07.SPODE, ch07.AODE, ch07.TAN, ch07.BayesianNetwork]),
    Entry(ch08.DecisionStump(), TABLE, 100_000, "m log m"),
    Entry(ch08.AdaBoost(), TABLE, 100_000, "m log m"),
    *(
        Entry(kind(n_estimators=10, random_state=0), data, 30_000, DEEP, detail="10 trees")
        for kind, data in [
            (ch08.Bagging, TABLE), (ch08.BaggingRegressor, NUMBERS), (ch08.RandomSubspace, TABLE),
            (ch08.RandomForest, TABLE), (ch08.RandomForestRegressor, NUMBERS),
        ]
    ),
    Entry(ch08.GradientBoostingClassifier(20), TABLE, 100_000, "m log m", detail="20 trees"),
    Entry(ch08.GradientBoostingRegressor(20), NUMBERS, 100_000, "m log m", detail="20 trees"),
    Entry(ch08.Voting(MEMBERS), TABLE, 200_000),
    Entry(ch08.Averaging([LINE, ch03.Lasso(0.05)]), NUMBERS, 200_000),
    Entry(ch08.Stacking(MEMBERS, random_state=0), TABLE, 200_000),
    Entry(ch09.KMeans(20, n_init=1, max_iter=10, random_state=0), CLOUDS, 100_000,
          detail="10 rounds"),
    Entry(ch09.AutoKMeans(max_clusters=6, n_init=1, random_state=0), CLOUDS, 100_000,
          "m × rounds", detail="k up to 6"),
    Entry(ch09.LVQ(random_state=0), CLOUDS, 200_000, detail="1,000 updates"),
    Entry(ch09.GaussianMixture(8, max_iter=10, tol=0, random_state=0), CLOUDS, 100_000,
          detail="10 rounds"),
    Entry(DBSCAN, PLANE, 100_000, "m log m"),
    Entry(ch09.AGNES(), CLOUDS, 8000, "m²", "m²"),
    Entry(ch09.silhouette, CLOUDS, 20_000, "m²", BLOCKS),
    querying(ch10.KNNClassifier(), TABLE),
    querying(ch10.KNNRegressor(), NUMBERS),
    Entry(ch10.PCA(2), TABLE, 200_000),
    Entry(ch10.MDS(), TABLE, 4000, "m²", "m²"),
    Entry(ch10.KernelPCA(), TABLE, 4000, "m²", "m²"),
    Entry(ch10.Isomap(n_neighbors=10), TABLE, 3000, "m² log m", "m²"),
    Entry(ch10.LLE(n_neighbors=10), TABLE, 3000, "up to m³", "up to m²"),
    Entry(ch10.NCA(2, max_iter=5, tol=0), TABLE, 5000, "m²", BLOCKS, "5 steps"),
]  # fmt: skip


def growth() -> Table:
    rows = []
    for model, make, m, time_order, memory_order, detail in progress(ENTRIES, "models"):
        name = getattr(model, "__name__", type(model).__name__) + (detail and f", {detail}")
        job = getattr(model, "fit", model)
        runs = [partial(job, data.X, data.y) for data in (make(m // 10), make(m))]
        with warnings.catch_warnings(action="ignore"):
            (few, many), _ = race(runs, time.perf_counter)
            small, large = map(peak_megabytes, runs)
        rows.append({
            "job": name, "rows": f"{m:,}", "time grows as": time_order, "ms": round(1000 * many),
            "time ×": many / few, "memory grows as": memory_order, "MB": round(large),
            "memory ×": large / small,
        })  # fmt: skip
    caption = "At the stated number of rows, and the ratio to a tenth of them"
    return Table(caption, rows, 1, max_rows=len(rows))


if __name__ == "__main__":
    use_utf8()
    print(report := Report([growth()]))
    if "--write" in sys.argv:
        page = ROOT / "docs" / "performance.md"
        refresh_pages([page], {"benchmarks.growth": report}, "python -m")
