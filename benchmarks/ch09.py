"""Clustering. LVQ, AutoKMeans, the Dunn index and the set and mixed distances have no peer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn import cluster, metrics, mixture

import ch09
from benchmarks.harness import Case
from benchmarks.inputs import Data, blobs, classes, real

Source = Callable[[], Data]
IRIS, WINE = partial(real, "iris", frame=True), partial(real, "wine", scaled=True)
CANCER, DIGITS = partial(real, "breast_cancer", scaled=True), partial(real, "digits", scaled=True)
MNIST = partial(real, "mnist", scaled=True)


def k_means(
    name: str, data: Source, k: int, n_init: int, algorithm: str = "lloyd", start: Any = "k-means++"
) -> Case:
    settings: dict[str, Any] = {"init": start, "n_init": n_init, "tol": 1e-4, "random_state": 0}
    return Case(
        "KMeans", f"{name}, k = {k}", data,
        ch09.KMeans(k, **settings), cluster.KMeans(k, algorithm=algorithm, **settings),
        lambda model, _: model.inertia_, "squared error", higher_is_better=False,
    )  # fmt: skip


likelihood = partial(
    Case, "GaussianMixture", quality=lambda model, data: model.score(data.X), measure="likelihood"
)


def gaussians(name: str, data: Source, k: int, tol: float = 1e-3) -> Case:
    models = (side.GaussianMixture(k, tol=tol, random_state=0) for side in (ch09, mixture))
    return likelihood(f"{name}, k = {k}", data, *models)


def gaussians_from(name: str, data: Source, means: np.ndarray) -> Case:
    """One start for both. From its own start ours ends at a lower optimum than the peer's."""
    k, d = means.shape
    peer = mixture.GaussianMixture(
        k, init_params="random_from_data", means_init=means, weights_init=np.full(k, 1 / k),
        precisions_init=np.tile(np.eye(d), (k, 1, 1)),
    )  # fmt: skip
    ours = ch09.GaussianMixture(k, means, covariances_init=1, tol=peer.tol)
    return likelihood(f"{name}, k = {k}, start given as ours ends lower", data, ours, peer)


def dbscan(name: str, data: Source, eps: float, **fastest: Any) -> Case:
    return Case(
        "DBSCAN", name, data, ch09.DBSCAN(eps), cluster.DBSCAN(eps, **fastest),
        lambda model, _: np.sum(model.labels_ + 1), "sum of labels", None, 0, then=None,
    )  # fmt: skip


def agnes(name: str, data: Source, k: int, linkage: str) -> Case:
    return Case(
        "AGNES", f"{name}, {linkage}", data,
        ch09.AGNES(k, linkage), cluster.AgglomerativeClustering(k, linkage=linkage),
        lambda model, data: ch09.rand_index(model.labels_, data.y), "Rand index", None, then=None,
    )  # fmt: skip


def index(
    name: str, ours: Any, peer: Any, sources: dict[str, Source], internal: bool
) -> list[Case]:
    def on(function: Any) -> Callable[[Data], float]:
        return lambda data: function(data.X if internal else np.roll(data.y, 1), data.y)

    return [
        Case(name, source, data, on(ours), on(peer), lambda value, _: value, "value", None, 1e-6)
        for source, data in sources.items()
    ]


def distances(p: int, metric: str) -> list[Case]:
    return index(
        "minkowski",
        lambda X, _: ch09.minkowski(X[:1000], X, p)[0, -1],
        lambda X, _: metrics.pairwise_distances(X[:1000], X, metric)[0, -1],
        {f"wine, p = {p}": WINE, f"digits, p = {p}": DIGITS},
        internal=True,
    )


TALL, PLANE = partial(blobs, 100_000, 30, 20), partial(blobs, 50_000, 2, 12)
FIVE = partial(blobs, 5000, 10, 8)
LABELS: dict[str, Source] = {"wine": WINE, "100,000 labels": TALL}

CASES = [
    k_means("iris, DataFrame", IRIS, 3, 10),
    k_means("breast cancer", CANCER, 2, 1),
    k_means("digits", DIGITS, 10, 10),
    k_means("MNIST 3,500 × 784", MNIST, 10, 1, "elkan"),
    k_means("100,000 × 30", TALL, 20, 3),
    k_means("100,000 × 30, one given start", TALL, 20, 1, start=np.eye(20, 30)),
    k_means("50,000 × 3, ties", partial(classes, 50_000, 3, decimals=1), 64, 1),
    gaussians("iris, DataFrame", IRIS, 3, 1e-5),
    gaussians_from("breast cancer", CANCER, np.outer([-1, 1], np.ones(30))),
    gaussians("50,000 × 2", PLANE, 12),
    gaussians("50,000 × 10", partial(classes, 50_000, 10, 4), 8),
    gaussians("5,000 × 60", partial(blobs, 5000, 60, 5), 5),
    dbscan("iris, DataFrame", IRIS, 0.55),
    dbscan("breast cancer", CANCER, 3.5),
    dbscan("digits", DIGITS, 1.35),
    dbscan("50,000 × 2", PLANE, 0.1, n_jobs=-1),
    dbscan("20,000 × 3, ties", partial(classes, 20_000, 3, decimals=1), 0.25, n_jobs=-1),
    dbscan("10,000 × 2, ε too large", partial(blobs, 10_000, 2, 5), 5, n_jobs=-1),
    dbscan("10,000 × 30", partial(blobs, 10_000, 30, 10), 5),
    agnes("iris, DataFrame", IRIS, 3, "complete"),
    agnes("breast cancer", CANCER, 2, "average"),
    agnes("wine", WINE, 3, "single"),
    *(agnes("5,000 × 10", FIVE, 8, linkage) for linkage in ["single", "complete", "average"]),
    agnes("MNIST 1,500 × 784", partial(MNIST, most=1500), 10, "average"),
    *index(
        "silhouette",
        ch09.silhouette,
        metrics.silhouette_score,
        {"wine": WINE, "digits": DIGITS, "10,000 × 30": partial(blobs, 10_000, 30, 200)},
        internal=True,
    ),
    *index(
        "silhouette_samples",
        lambda *both: ch09.silhouette_samples(*both).max(),
        lambda *both: metrics.silhouette_samples(*both).max(),
        {"breast cancer": CANCER, "4,000 × 8": partial(blobs, 4000, 8, 12)},
        internal=True,
    ),
    *distances(1, metric="manhattan"),
    *distances(2, metric="minkowski"),
    # This one is not exact: far from the origin, the product cancels all of a distance's digits.
    *(replace(case, peer_name="by a matrix product") for case in distances(2, metric="euclidean")),
    *index(
        "davies_bouldin",
        partial(ch09.davies_bouldin, spread="centroid"),
        metrics.davies_bouldin_score,
        {"wine": WINE, "100,000 × 30": TALL},
        internal=True,
    ),
    *index(
        "pair_counts",
        lambda *both: ch09.pair_counts(*both).a,
        lambda *both: metrics.pair_confusion_matrix(*both)[1, 1] / 2,
        LABELS,
        internal=False,
    ),
    *index("rand_index", ch09.rand_index, metrics.rand_score, LABELS, internal=False),
    *index("fowlkes_mallows", ch09.fowlkes_mallows, metrics.fowlkes_mallows_score, LABELS, False),
]
