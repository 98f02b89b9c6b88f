"""The few eigenvectors that a reduction needs, and the size limit of square matrices."""

from collections.abc import Callable
from functools import partial

import numpy as np

from common.arrays import TIE, Matrix, Vector

MAX_ROWS = 5000  # an m × m matrix of this size takes 200 MB
LARGE = 1000  # on smaller matrices, SciPy's threads lose more by fighting NumPy's than they gain


def leading_eigenpairs(S: Matrix, n: int) -> tuple[Vector, Matrix]:
    """The n largest eigenvalues of a symmetric S, largest first, and their eigenvectors as rows."""
    found = _only_largest(S, n + 1)
    # A short cut can lose its way among equal eigenvalues, or return only some of them.
    if found is None or len(found[0]) <= n or _ties(found[0][::-1])[-1]:
        found = np.linalg.eigh(S)
    values, vectors = found[0][::-1], found[1].T[::-1]
    return values[:n], settle_ties(values, vectors, n)


def _only_largest(S: Matrix, n: int) -> tuple[Vector, Matrix] | None:
    """The n largest eigenpairs, in rising order, if that is quicker than finding them all."""
    size, found = len(S), None
    if size > max(120, 30 * n) and (unit := np.abs(S.diagonal()).max()):
        from scipy.linalg.blas import dsymv  # reads only half of S

        times = S.dot if size < LARGE else partial(dsymv, 1, np.asfortranarray(S.T))
        found = lanczos(times, size, n, unit)
    if found is None and size > max(LARGE, 4 * n):
        from scipy.linalg import eigh

        found = eigh(S, subset_by_index=(size - n, size - 1), check_finite=False)
    return found


def _ties(values: Vector) -> Vector:
    """Which falling eigenvalues equal the next. Those that are mere rounding do not count."""
    return (values[1:] > values[:-1] * (1 - TIE)) & (values[1:] > TIE * values[0])


def settle_ties(values: Vector, vectors: Matrix, n: int) -> Matrix:
    """The first n vectors. Equal eigenvalues allow any basis: take one that favours early axes."""
    tied = _ties(values)
    if tied[:n].any():
        vectors, favour = vectors.copy(), 1 / np.arange(1, vectors.shape[1] + 1)
        for group in np.split(np.arange(len(values)), np.flatnonzero(~tied) + 1):
            if len(group) > 1 and group[0] < n:
                V = vectors[group]
                vectors[group] = np.linalg.eigh(-(V * favour) @ V.T)[1].T @ V
    return vectors[:n]


def lanczos(
    times: Callable[[Vector], Vector], size: int, n: int, unit: float = 1
) -> tuple[Vector, Matrix] | None:
    """The n largest eigenpairs, in rising order, of a symmetric matrix known by its products.

    `unit` is about the size of its entries. The result is None if the iteration does not settle.
    """
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    operator = LinearOperator((size, size), lambda v: times(v) / unit, dtype=float)
    start = np.random.default_rng(0).normal(size=size)
    try:
        values, vectors = eigsh(operator, n, which="LA", v0=start, maxiter=30)
    except ArpackError:
        return None
    return values * unit, vectors


def check_rows(model: object, m: int, limit: int = MAX_ROWS) -> None:
    if m > limit:
        raise ValueError(
            f"{type(model).__name__} works on an m × m matrix and takes up to {limit:,} rows, "
            f"not {m:,}. Fit it to a sample, and transform the rest."
        )
