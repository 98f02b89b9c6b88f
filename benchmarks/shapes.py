"""The main models on tables of random shape: python -m benchmarks.shapes [SEED] [--write]

The rows of the main table have guided the tuning. Another seed here gives shapes that have not.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import ch03, ch04, ch06, ch07, ch08, ch09, ch10
from benchmarks.harness import Case, run
from benchmarks.inputs import blobs, classes, values
from benchmarks.page import comparison, counted, summary
from common.cli import use_utf8
from common.iteration import progress
from common.report import Report
from docs.refresh import refresh_pages
from docs.results import ROOT


def cases(m: int, d: int, k: int) -> Iterator[Case]:
    """Each model on m rows and d columns, with k classes or clusters where it takes many."""
    two, many, numbers = partial(classes, m, d), partial(classes, m, d, k), partial(values, m, d)
    clouds, shape = partial(blobs, m, d, k), f"{m:,} × {d}"
    with_k = f"{shape}, {k} classes"
    for chapter, name, data in [
        (ch03, "LinearRegression", numbers), (ch03, "Ridge", numbers), (ch03, "Lasso", numbers),
        (ch03, "LogisticRegression", two), (ch03, "SoftmaxRegression", many),
        (ch07, "NaiveBayes", many), (ch08, "AdaBoost", two), (ch08, "RandomForest", many),
        (ch08, "GradientBoostingClassifier", two), (ch08, "GradientBoostingRegressor", numbers),
    ]:  # fmt: skip
        first = next(case for case in chapter.CASES if case.name == name)
        yield replace(first, input=with_k if data is many else shape, data=data)
    yield ch04.large(ch04.TREE, with_k, many, *ch04.gini())
    yield ch04.large(ch04.REGRESSOR, shape, numbers, *ch04.squared())
    yield ch06.libsvm("SVC", with_k, many, many=k > 2, gamma=0.7 / d)
    yield ch06.libsvm("SVR", shape, numbers, gamma=0.7 / d)
    yield ch09.k_means(shape, clouds, k, 3)
    yield ch09.gaussians(shape, clouds, k)
    yield ch09.dbscan(shape, clouds, 0.9 * d**0.5)
    yield ch09.agnes(shape, clouds, k, "average")
    yield ch10.knn(with_k, many, "kd_tree" if d < 8 else "brute")
    yield ch10.pca(shape, two, 2, "covariance_eigh")


def race_on_random_shapes(seed: int) -> Report:
    rng = np.random.default_rng(seed)
    drawn: list[Case] = []
    for heights in [(50, 500)] * 5 + [(501, 8000)] * 5:
        bounds = np.log([heights, (2, 100), (2, 10)])  # of the rows, columns and classes
        drawn += cases(*np.exp(rng.uniform(*bounds.T)).astype(int).tolist())
    rows = pd.DataFrame(row for case in progress(drawn, "cases") for row in run(case, None))
    worst = counted(rows).nsmallest(8, "speed").reset_index()
    return Report([summary(rows), comparison(worst, "The worst rows")])


if __name__ == "__main__":
    use_utf8()
    seed = next((int(word) for word in sys.argv[1:] if word.isdecimal()), 0)
    print(report := race_on_random_shapes(seed))
    if "--write" in sys.argv and seed == 0:
        page = ROOT / "docs" / "performance.md"
        refresh_pages([page], {"benchmarks.shapes": report}, "python -m")
