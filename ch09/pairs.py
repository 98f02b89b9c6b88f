"""All pairs of samples, tile by tile, so that memory stays bounded."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from common.arrays import TIE, Indices, Matrix, row_blocks
from common.distances import minkowski, squared_norms, unclipped_squares
from common.iteration import progress

TILE = 256  # rows and columns of a tile, which then stays in the cache
MAX_ROWS = 10_000  # of a full distance matrix: 800 MB
MOST_PAIRS = 4_000_000  # of neighbours held at once
LEEWAY = 1 + TIE  # 0.4 − 0.3 is within 0.1, although it rounds up
TREE_COLUMNS = 8  # with more, a k-d tree rules out too little


def check_rows(m: int, what: str) -> None:
    if m > MAX_ROWS:
        raise ValueError(
            f"{what} holds the distances of all pairs, and takes up to {MAX_ROWS:,} rows, "
            f"not {m:,}. Use a sample of the rows."
        )


def distances(A: Matrix, B: Matrix, p: float = 2) -> Matrix:
    """(9.18) for all pairs: by a matrix product where that is quicker and good to 11 digits."""
    if not _product_pays(A, B, p):
        return minkowski(A, B, p)
    squares = unclipped_squares(A, B)
    least = 1e-4 * squared_norms(B - B[0]).max()  # smaller squares have lost digits
    if squares.min() <= least:
        i, j = np.divmod(np.flatnonzero(squares <= least), len(B))
        if len(i) > squares.size / 20:
            return minkowski(A, B)
        squares[i, j] = squared_norms(A[i] - B[j])
    return np.sqrt(squares, out=squares)


def within(A: Matrix, B: Matrix, eps: float, p: float = 2) -> Matrix:
    """Whether each row of B is in the ε-neighbourhood of each row of A."""
    radius = eps * LEEWAY
    if _product_pays(A, B, p):
        squares, limit = unclipped_squares(A, B), radius * radius
        doubt = 1e-12 * (limit + squared_norms(B - B[0]).max())
        close = squares <= limit + doubt
        if not (squares.take(np.flatnonzero(close)) > limit - doubt).any():
            return close
    return minkowski(A, B, p) <= radius


def _product_pays(A: Matrix, B: Matrix, p: float) -> bool:
    return p == 2 and A.shape[1] > 4 and len(A) * B.size >= 100_000


def tiles(X: Matrix, p: float = 2) -> Iterator[tuple[slice, slice, Matrix]]:
    """The tiles of the distance matrix on and above its diagonal, row by row."""
    blocks = list(row_blocks(len(X), 1, TILE))
    total = len(blocks) * (len(blocks) + 1) // 2
    for rows, columns in progress(combinations_with_replacement(blocks, 2), "distances", total):
        yield rows, columns, distances(X[rows], X[columns], p)


def distance_matrix(X: Matrix, p: float = 2) -> Matrix:
    """The whole matrix, exactly symmetric."""
    D = np.empty((len(X), len(X)))
    for rows, columns, tile in tiles(X, p):
        if rows == columns:
            np.minimum(tile, tile.T, out=D[rows, rows])
        else:
            D[rows, columns], D[columns, rows] = tile, tile.T
    return D


def join(group: Indices, i: Indices, j: Indices) -> None:
    """Unite the groups of each i and j. `group` names each sample's group by its lowest member."""
    while True:
        i, j = group[i], group[j]
        if len(apart := np.flatnonzero(i != j)) == 0:
            return
        i, j = i[apart], j[apart]
        np.minimum.at(group, np.maximum(i, j), np.minimum(i, j))
        while ((above := group[group]) != group).any():
            group[:] = above


class Neighbours:
    """The pairs of samples within ε of each other, each pair once, in batches.

    Few pairs in few dimensions come from a k-d tree in one batch. Otherwise nearby samples are
    put in blocks, and a batch is the pairs between two blocks whose bounding boxes are within ε.
    """

    def __init__(self, X: Matrix, eps: float, p: float = 2) -> None:
        from scipy.spatial import KDTree

        self.X, self.eps, self.p, self.radius = X, eps, p, eps * LEEWAY
        self.kept: dict[tuple[int, int], tuple[Indices, Indices]] = {}
        self.room = MOST_PAIRS
        size = TILE if X.shape[1] <= TREE_COLUMNS else 2 * TILE
        if len(X) <= size:
            self.blocks = [np.arange(len(X))]
        elif X.shape[1] <= TREE_COLUMNS and self._estimated_pairs() <= MOST_PAIRS:
            self.blocks = [np.arange(len(X))]
            tree = KDTree(X, balanced_tree=False)
            i, j = tree.query_pairs(self.radius, p, output_type="ndarray").T
            self.kept[0, 0] = i, j
        else:
            n_blocks = 2 ** int(np.ceil(np.log2(len(X) / size)))  # as the tree halves the rows
            self.blocks = np.array_split(KDTree(X, size).indices, n_blocks)

    def pairs(self, needless: Callable[[Indices], Any]) -> Iterator[tuple[Indices, Indices]]:
        """Yield batches (i, j), but none among a set of rows that `needless` approves."""
        if len(self.blocks) == 1:
            yield self._between(0, 0)
            return
        for a, b in progress(self._close_blocks(), "neighbours"):
            if not needless(np.concatenate([self.blocks[a], self.blocks[b]])):
                yield self._between(a, b)

    def _between(self, a: int, b: int) -> tuple[Indices, Indices]:
        if (a, b) in self.kept:
            return self.kept[a, b]
        rows, columns = self.blocks[a], self.blocks[b]
        close = within(self.X[rows], self.X[columns], self.eps, self.p)
        i, j = np.divmod(np.flatnonzero(close), len(columns))
        if a == b:
            i, j = i[once := i < j], j[once]
        batch = rows[i], columns[j]
        if len(i) + 50 <= self.room:  # an empty batch takes memory too
            self.kept[a, b], self.room = batch, self.room - len(i) - 50
        return batch

    def _close_blocks(self) -> Iterator[tuple[int, int]]:
        """Each block with itself first, since that settles most when ε is large."""
        low = np.array([self.X[rows].min(axis=0) for rows in self.blocks])
        high = np.array([self.X[rows].max(axis=0) for rows in self.blocks])
        yield from ((a, a) for a in range(len(low)))
        for a in range(1, len(low)):
            gaps = np.maximum(0, np.maximum(low[a] - high[:a], low[:a] - high[a]))
            close = np.linalg.norm(gaps, self.p, axis=1) <= self.radius
            yield from ((a, b) for b in np.flatnonzero(close)[::-1].tolist())

    def _estimated_pairs(self) -> float:
        from scipy.spatial import KDTree

        m = len(self.X)
        if m * m / 2 <= MOST_PAIRS:
            return m * m / 2
        some = KDTree(self.X[np.random.default_rng(0).choice(m, m // 25, replace=False)])
        return (some.count_neighbors(some, self.radius, self.p) - some.n) / 2 * 25**2
