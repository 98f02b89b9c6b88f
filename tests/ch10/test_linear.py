"""PCA, and the two methods that come down to it: MDS and kernel PCA."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn import decomposition, manifold

from ch10 import LLE, MDS, NCA, PCA, Isomap, KernelPCA
from ch10.eigen import leading_eigenpairs
from common import load_dataset

IRIS = load_dataset("iris").X.to_numpy()
RNG = np.random.default_rng


def assert_same_up_to_signs(A, B, atol=1e-7):
    assert_allclose(A * np.sign((A * B).sum(axis=0)), B, atol=atol)


@pytest.mark.parametrize("solver", ["auto", "eig", "svd"])
@pytest.mark.parametrize("shape", [(60, 8), (8, 60), (5000, 90), (300, 400)], ids=str)
def test_pca_agrees_with_scikit_learn(solver, shape):
    X = RNG(0).normal(size=shape) * np.linspace(1, 3, shape[1]) + 2
    ours, theirs = PCA(4, solver).fit(X), decomposition.PCA(4, svd_solver="full").fit(X)
    for name in "components_", "explained_variance_", "explained_variance_ratio_", "mean_":
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-9)
    assert_allclose(ours.transform(X), theirs.transform(X), atol=1e-8)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_three_points_on_a_line(offset):
    Z = PCA(1).fit_transform(np.array([[10, 10], [11, 11], [12, 12]]) + offset)
    assert_allclose(Z[:, 0], [-(2**0.5), 0, 2**0.5], atol=1e-12)


@pytest.mark.parametrize(("share", "n"), [(0.9, 1), (0.95, 2), (0.99, 3), (1.0, 4)])
def test_share_of_variance(share, n):
    assert PCA(share).fit(IRIS).n_components_ == n


def test_a_share_that_is_just_reached_is_enough():
    assert PCA(0.9).fit([[0.3, 0], [-0.3, 0], [0, 0.1], [0, -0.1]]).n_components_ == 1


@given(st.integers(0, 999), st.integers(2, 12), st.integers(1, 12), st.integers(1, 12))
def test_reconstruction_error_is_the_sum_of_dropped_eigenvalues(seed, m, d, n):
    X, n = RNG(seed).normal(size=(m, d)), min(n, m, d)
    model = PCA(n).fit(X)
    error = ((X - model.inverse_transform(model.transform(X))) ** 2).sum()
    assert_allclose(error, PCA().fit(X).eigenvalues_[n:].sum(), atol=1e-9)
    assert_allclose(model.components_ @ model.components_.T, np.eye(n), atol=1e-8)


def test_columns_of_very_different_scale_keep_their_variances():
    X = RNG(0).normal(size=(200, 3))
    U = np.linalg.qr(X - X.mean(axis=0))[0]
    assert_allclose(PCA().fit(U * [1e-8, 1e8, 1]).eigenvalues_, [1e16, 1, 1e-16], rtol=1e-6)


@pytest.mark.parametrize("solver", ["eig", "svd"])
def test_equal_eigenvalues_give_the_axes(solver):
    turn = np.linspace(0, 2 * np.pi, 7)[:-1] + 0.3
    circle = np.c_[np.cos(turn), np.sin(turn)] + 0.1
    assert_allclose(PCA(solver=solver).fit(circle).components_, np.eye(2), atol=1e-9)


@pytest.mark.parametrize("size", [30, 100, 300, 1100])
@pytest.mark.parametrize("top", [[1, 1, 0.5], [1, 1 - 1e-9, 1 - 2e-9]], ids=str)
def test_repeated_and_crowded_eigenvalues_are_found(size, top):
    Q = np.linalg.qr(RNG(0).normal(size=(size, size)))[0]
    S = Q * np.r_[top, top[2] * (1 - np.logspace(-8, 0, size - 3))] @ Q.T
    values, V = leading_eigenpairs(S, 2)
    assert_allclose(values, top[:2], atol=1e-11)
    assert_allclose(V @ S, values[:, None] * V, atol=1e-8)


@pytest.mark.parametrize("model", [MDS(3), KernelPCA(3, "linear")], ids=repr)
def test_euclidean_mds_and_a_linear_kernel_are_pca(model):
    pca = PCA(3).fit(IRIS[::2])
    assert_same_up_to_signs(model.fit_transform(IRIS[::2]), pca.transform(IRIS[::2]))
    assert_same_up_to_signs(model.transform(IRIS[1::2]), pca.transform(IRIS[1::2]))
    assert_allclose(model.eigenvalues_, pca.eigenvalues_)


@pytest.mark.parametrize("unit", [1e-8, 1])
def test_mds_recovers_a_square_grid_from_its_distances(unit):
    grid = np.argwhere(np.ones((16, 16))) * unit
    Z = MDS(3, "precomputed").fit_transform(cdist(grid, grid))
    assert_allclose(cdist(Z, Z), cdist(grid, grid), atol=1e-9 * unit)
    assert not Z[:, 2].any()


def test_mds_on_distances_that_are_not_euclidean():
    D = cdist(IRIS, IRIS, "cityblock")
    theirs = manifold.ClassicalMDS(2, metric="precomputed").fit_transform(D)
    model = MDS(2, "precomputed").fit(D)
    assert_same_up_to_signs(model.embedding_, theirs)
    assert_allclose(model.transform(D), model.embedding_, atol=1e-9)


@pytest.mark.parametrize(
    ("D", "cause"),
    [
        ([[0, 1, 2], [1, 0, 1]], "square"),
        ([[0, 1], [2, 0]], "symmetric"),
        ([[0, 1], [1, 1]], "row 2 to itself"),
        ([[0, -1], [-1, 0]], "negative"),
    ],
)
def test_bad_distance_tables(D, cause):
    with pytest.raises(ValueError, match=cause):
        MDS(metric="precomputed").fit(D)


@pytest.mark.parametrize("kernel", ["rbf", "poly", "sigmoid"])
def test_kernel_pca_agrees_with_scikit_learn(kernel):
    X, new = RNG(0).normal(size=(300, 4)), RNG(1).normal(size=(20, 4))
    settings = {"kernel": kernel, "gamma": 0.1, "coef0": 1}
    ours, theirs = KernelPCA(3, **settings).fit(X), decomposition.KernelPCA(3, **settings).fit(X)
    assert_allclose(ours.eigenvalues_, theirs.eigenvalues_)
    assert_same_up_to_signs(ours.transform(new), theirs.transform(new))
    assert_allclose(ours.transform(X), ours.embedding_, atol=1e-9)


@pytest.mark.parametrize("model", [MDS(), KernelPCA(), Isomap(), LLE(), NCA()], ids=repr)
def test_too_many_rows_are_refused(model):
    with pytest.raises(ValueError, match="takes up to .* rows, not 200,000"):
        model.fit(np.arange(200_000.0)[:, None], np.arange(200_000) % 2)


@pytest.mark.parametrize("kind", [PCA, MDS, KernelPCA, Isomap, LLE, NCA])
@pytest.mark.parametrize("n", [0, 21, 1.5, "two", True])
def test_bad_numbers_of_components(kind, n):
    with pytest.raises(ValueError, match="n_components"):
        kind(n).fit(RNG(0).normal(size=(20, 3)), np.arange(20) % 2)
