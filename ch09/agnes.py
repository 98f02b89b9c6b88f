"""AGNES (Fig 9.11): merge the two closest clusters, again and again.

Searching all pairs before each merge takes O(m³). These loops find the same merges in O(m²),
in another order, and `in_order` then sorts them. A cluster is named by one of its samples.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self, TypeAlias

import numpy as np

from ch09.pairs import TILE, check_rows, distance_matrix, join
from common.arrays import TIE, ColumnLike, Indices, Matrix, TableLike, Vector
from common.checks import check_choice, check_count
from common.distances import check_order, minkowski
from common.estimator import Clusterer, NotFittedError, Traits

Merge: TypeAlias = tuple[int, int, float]  # a sample of each cluster, and the clusters' distance


def chain_merges(D: Matrix, linkage: str) -> list[Merge]:
    """Walk from cluster to nearest cluster until two are each other's nearest; merge those.

    A merged cluster is never nearer to a third than both its parts were, so Fig 9.11 will merge
    this pair too, sooner or later. D is overwritten: for each two clusters it holds the greatest
    distance between their samples (9.42), or the sum of those distances (9.43).
    """
    m, average = len(D), linkage == "average"
    np.fill_diagonal(D, np.inf)
    combine, rows, size = np.add if average else np.maximum, list(D), [1] * m
    weight = _tilt(m)  # divided by the cluster's size, and ∞ once its name is out of use
    merges: list[Merge] = []
    chain: list[int] = []
    for _ in range(m - 1):
        chain = chain or [0]
        while (nearest := int((rows[chain[-1]] * weight).argmin())) not in chain:
            chain.append(nearest)
        a, b = chain.pop(), chain.pop()
        a, b = (a, b) if a < b else (b, a)
        distance = D.item(a, b) / (size[a] * size[b])  # (9.42), (9.43)
        merges.append((a, b, distance))
        D[:, a] = combine(rows[a], rows[b], out=rows[a])
        weight[b] = np.inf
        if average:
            weight[a] *= size[a] / (size[a] + size[b])
            size[a] += size[b]
        if distance == 0:  # 0 × ∞ would be NaN
            D[:, b] = np.inf
    return sorted(merges)


def tree_merges(
    table: Matrix, measure: Callable[[Matrix, Matrix], Matrix] | None = None
) -> list[Merge]:
    """Single linkage (9.41) merges along a minimum spanning tree: grow one by Prim's method.

    `table` is the distance matrix, or the samples if there is a `measure` to compare them.
    """
    m = len(table)
    others, reach, tilt = np.arange(m), np.full(m, np.inf), _tilt(m)
    inside = np.r_[np.inf, np.zeros(m - 1)]  # ∞ once in the tree
    merges, last = [], 0
    for step in range(m - 1):
        if measure and step % TILE == 0:  # measure those in the tree no more
            others, reach, tilt, inside = (a[inside == 0] for a in (others, reach, tilt, inside))
            samples = table[others]
        row = measure(table[last, None], samples)[0] if measure else table[last]
        np.minimum(reach, row + inside, out=reach)  # (9.41), from the tree to each sample
        j = (reach * tilt).argmin()
        # No edge since j's neighbour was longer, so `last` is in that neighbour's cluster.
        merges.append((last, others.item(j), reach.item(j)))
        last, inside[j], reach[j] = others.item(j), np.inf, np.inf
    return merges


def single_merges(X: Matrix, p: float = 2) -> list[Merge]:
    """`tree_merges` of samples. Many short rows need no matrix, and their squares no root."""
    from scipy.spatial.distance import cdist

    if p != 2 or len(X) <= 4 * TILE or X.shape[1] > 32:
        return tree_merges(distance_matrix(X, p))
    merges = tree_merges(X, partial(cdist, metric="sqeuclidean"))
    return [(a, b, square**0.5) for a, b, square in merges]


def in_order(merges: list[Merge]) -> tuple[Indices, Vector]:
    """The pairs and distances, closest first. Tied merges keep their order."""
    table = np.array(list(zip(*merges, strict=True))).reshape(3, -1).T
    order = table[:, 2].argsort()
    heights = table[order, 2]
    level = np.cumsum(np.diff(heights, prepend=0) > TIE * heights)
    return table[order[np.lexsort((order, level))], :2].astype(np.intp), heights


@dataclass(eq=False, repr=False)
class AGNES(Clusterer):
    """Agglomerative clustering, with `linkage` "single", "complete" or "average".

    Samples are compared by (9.18) of order `p`; with metric="precomputed", X is their distance
    matrix. Merge t joins the nodes `children_[t]` at `distances_[t]` into node m + t. Clusters
    are numbered by their first sample, and of tied pairs the lowest-numbered merges first
    (under single linkage, the one that the spanning tree from the first sample meets first).
    """

    n_clusters: int = 3
    linkage: str = "complete"
    p: float = 2
    metric: str = "minkowski"

    def own_traits(self) -> Traits:
        return Traits(minds="nothing" if self.metric == "precomputed" else "spread")

    def fit(self, X: TableLike, y: ColumnLike = None) -> Self:
        check_choice("linkage", self.linkage, ["single", "complete", "average"])
        check_choice("metric", self.metric, ["minkowski", "precomputed"])
        check_order(self.p)
        X = np.ascontiguousarray(self._learn_columns(X))
        check_rows(len(X), "AGNES")
        _check_clusters(self.n_clusters, len(X))
        self.pairs_, self.distances_ = in_order(self._merges(X))
        self.children_ = _children(self.pairs_)
        self.labels_ = self.cut(self.n_clusters)
        return self

    def cut(self, n_clusters: int) -> Indices:
        """The labels at the moment when this many clusters are left."""
        if not hasattr(self, "pairs_"):
            raise NotFittedError("This AGNES is not fitted; call fit first.")
        m = len(self.pairs_) + 1
        _check_clusters(n_clusters, m)
        group = np.arange(m)
        join(group, *self.pairs_[: m - n_clusters].T)
        return np.cumsum(group == np.arange(m))[group] - 1

    def _merges(self, X: Matrix) -> list[Merge]:
        single = self.linkage == "single"
        if self.metric == "precomputed":
            D = _checked_copy(X)
            return tree_merges(D) if single else chain_merges(D, self.linkage)
        if self.p > 2 and np.isinf(minkowski(X.min(axis=0), X.max(axis=0), self.p)):
            raise ValueError(f"The distances overflow with p={self.p}. Use p=inf.")
        if single:
            return single_merges(X, self.p)
        return chain_merges(distance_matrix(X, self.p), self.linkage)


def _tilt(n: int) -> Vector:
    """Factors that rise so gently from 1 that they only settle ties, for the lowest number."""
    return 1 + np.arange(n) * (TIE / n)


def _children(pairs: Indices) -> Indices:
    """Name the two clusters of each merge as nodes of the dendrogram."""
    m = len(pairs) + 1
    above, children = list(range(2 * m - 1)), []
    for place, node in enumerate(pairs.ravel().tolist(), 2 * m):
        merged = place // 2  # the two samples of merge t go into node m + t
        while above[node] != node:  # climb to its cluster, and leave a short cut behind
            above[node], node = merged, above[node]
        above[node] = merged
        children.append(node)
    return np.sort(np.array(children, dtype=np.intp).reshape(-1, 2))


def _check_clusters(n_clusters: int, m: int) -> None:
    check_count("n_clusters", n_clusters)
    if n_clusters > m:
        raise ValueError(f"n_clusters is {n_clusters}, but there are only {m} rows.")


def _checked_copy(D: Matrix) -> Matrix:
    if D.shape[0] != D.shape[1]:
        raise ValueError(f"A distance matrix is square, but X is {D.shape[0]} × {D.shape[1]}.")
    least = np.minimum(D, D.T)
    if least.min() < 0 or D.diagonal().any() or (least < D * (1 - TIE)).any():
        raise ValueError("A distance matrix is symmetric and not negative, with 0 on its diagonal.")
    return least
