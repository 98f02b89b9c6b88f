"""Inverses that survive singular matrices and columns in very different units."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dpocon, dpotrs, dtrtri

from common.arrays import Matrix, Vector

EPS = np.finfo(float).eps
MAX_COLUMNS = 5000
WELL_CONDITIONED = 1e-8  # smallest eigenvalue of a matrix with unit diagonal that we trust fully

Product = Callable[[Matrix], Matrix]


def check_width(X: Matrix) -> None:
    if X.shape[1] > MAX_COLUMNS:
        raise ValueError(
            f"{X.shape[1]:,} columns pass the limit of {MAX_COLUMNS:,} for a method that forms a "
            "d × d matrix. Reduce them first, for example with ch10.PCA."
        )


def unit_diagonal(S: Matrix) -> tuple[Matrix, Vector]:
    """S in the units that make its diagonal 1, and each column's factor (0 for a zero column)."""
    scale = np.sqrt(S.diagonal())
    unit = 1 / np.where(scale > 0, scale, np.inf)
    S = S * unit
    S *= unit[:, None]
    np.fill_diagonal(S, 1)
    return S, unit


def cholesky(S: Matrix, floor: float = WELL_CONDITIONED) -> Matrix | None:
    """L with LLᵀ = S, or None if the smallest eigenvalue of S is below about `floor`."""
    try:
        L = np.linalg.cholesky(S)
    except np.linalg.LinAlgError:
        return None
    return L if dpocon(L.T, 1)[0] > floor else None  # an estimate of 1/‖S⁻¹‖


def solve(S: Matrix, b: Vector, floor: float = WELL_CONDITIONED) -> Vector | None:
    """S⁻¹b, or None if S is too near to singular for that to be accurate."""
    scaled, unit = unit_diagonal(S)
    L = cholesky(scaled, floor)
    return None if L is None else unit * dpotrs(L.T, unit * b)[0]


def triangular_inverse(U: Matrix) -> Matrix:
    """The inverse of an upper triangular matrix, by halves.

    On a large one SciPy would wake its own threads, which then fight NumPy's for the cores.
    """
    if (half := len(U) // 2) < 32:
        return dtrtri(U)[0]
    top, bottom = triangular_inverse(U[:half, :half]), triangular_inverse(U[half:, half:])
    corner = -top @ U[:half, half:] @ bottom
    return np.block([[top, corner], [np.zeros_like(corner.T), bottom]])


def inverse_root(S: Matrix, noise: Vector | float = 0, measure: Product | None = None) -> Matrix:
    """T with TᵀST = I for a positive semi-definite S, so that T Tᵀ acts as S⁻¹.

    T has one column for each direction in which S is not zero. Rank is judged with S scaled to a
    unit diagonal, so units do not matter. `noise` is each column's rounding error on that scale.
    S = XᵀX has only half the digits of X. `measure(V)`, which gives VᵀSV as (XV)ᵀ(XV), recovers
    the weak directions that this loses.
    """
    S, unit = unit_diagonal(S)
    if unit.all() and (L := cholesky(S, WELL_CONDITIONED + 100 * np.max(noise) ** 2)) is not None:
        return unit[:, None] * triangular_inverse(L.T)
    values, vectors = np.linalg.eigh(S - np.diag(unit == 0))
    zero = 100 * EPS * values[-1]
    if measure is not None and (weak := values < WELL_CONDITIONED).any():
        values[weak], rotation = np.linalg.eigh(measure(unit[:, None] * vectors[:, weak]))
        vectors[:, weak] = vectors[:, weak] @ rotation
        zero *= WELL_CONDITIONED
    real = values > zero + ((vectors.T * noise) ** 2).sum(axis=1)
    return unit[:, None] * vectors[:, real] / np.sqrt(values[real])


def conjugate_gradients(
    times: Product, b: Matrix, roughly_solve: Product, max_iter: int, within: float
) -> tuple[Matrix, bool]:
    """Solve Hx = b from products with H and a rough inverse of it.

    Also say whether the squared residual came `within` that share of its first size.
    """
    x, residual = np.zeros_like(b), b.copy()
    direction = roughly_solve(residual)
    size = first_size = np.vdot(residual, direction)
    for _ in range(max_iter):
        product = times(direction)
        curvature = np.vdot(direction, product)
        if not curvature > 0:
            break
        x += size / curvature * direction
        residual -= size / curvature * product
        rough = roughly_solve(residual)
        size, previous = np.vdot(residual, rough), size
        if size <= within * first_size:
            return x, True
        direction = rough + size / previous * direction
    return x, False


def rounding_noise(mean: Vector, spread: Vector) -> Vector:
    """How much of a column's spread is only the rounding of numbers as large as its mean."""
    return np.divide(2 * EPS * np.abs(mean), spread, out=np.zeros(len(mean)), where=spread > 0)


def weighted_gram(X: Matrix, weight: Vector) -> Matrix:
    """Σᵢ weightᵢ xᵢxᵢᵀ, of one table or of each in a stack. As AᵀA, only half is computed."""
    gram, root = np.zeros((*X.shape[:-2], X.shape[-1], X.shape[-1])), np.sqrt(weight)[..., None]
    for start in range(0, X.shape[-2], 1024):  # a block stays in the processor's cache
        A = X[..., start : start + 1024, :] * root[..., start : start + 1024, :]
        gram += A.mT @ A
    return gram
