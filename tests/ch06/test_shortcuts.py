"""Each short cut by itself: it must land at the optimum that plain SMO crawls to."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import svm
from sklearn.metrics.pairwise import rbf_kernel

from ch06 import SVC, SVR
from ch06.dual import Dual
from ch06.interior import start_inside
from ch06.newton import newton_point
from ch06.smo import smo_steps
from ch06.stack import Stack
from tests.ch06.test_smo import dual_objective, sample


@pytest.mark.parametrize("C", [1, 100])
@pytest.mark.parametrize("epsilon", [0, 0.1])
def test_newtons_method_reaches_libsvms_optimum(epsilon, C):
    X, y = sample(200)
    K, bound = rbf_kernel(X, gamma=0.2), np.full(len(X), float(C))
    if epsilon:
        dual, peer = Dual.at_zero(y, -bound, bound, epsilon), svm.SVR(epsilon=epsilon)
    else:
        dual, peer = Dual.of_classes(y := np.sign(y), bound), svm.SVC()
    for _ in zip(range(100), smo_steps(dual, K, 1e-3), strict=False):
        pass
    before = dual.objective(y)
    gain = dual.try_point(newton_point(dual, K, 1e-3), K)
    peer.set_params(C=C, kernel="precomputed", tol=1e-6).fit(K, y)
    assert before + gain == pytest.approx(dual_objective(peer, K, y, epsilon), rel=1e-5)
    assert_allclose(dual.residual, y - K @ dual.c, atol=1e-9)


def test_a_worse_or_broken_point_is_not_taken():
    X, y = sample(30)
    K, dual = X @ X.T, Dual.of_classes(np.sign(y), np.ones(30))
    list(smo_steps(dual, K, 1e-6))
    best = dual.c.copy()
    for point in best / 2, np.full(30, np.nan):
        assert not dual.try_point(point, K) > 0
        assert (dual.c == best).all()


def test_the_interior_start_solves_each_problem_of_a_padded_stack():
    tables = [sample(80, seed=seed) for seed in range(3)]
    X, y = np.array([X for X, _ in tables]), np.sign([y for _, y in tables])
    sizes = np.array([80, 65, 50])
    used = np.arange(80) < sizes[:, None]
    stack = Stack.of_classes(y * used, 2.0 * used)
    start_inside(stack, X)
    for k, m in enumerate(sizes):
        peer = svm.SVC(C=2, kernel="linear", tol=1e-7).fit(X[k, :m], y[k, :m])
        assert_allclose(stack.c[k] @ X[k], peer.coef_[0], atol=1e-3)
    assert not stack.c[~used].any()


@pytest.mark.parametrize("kind", [SVC, SVR])
def test_a_large_c_takes_far_fewer_steps_than_plain_smo(kind):
    X, y = sample(250)
    y = np.sign(y) if kind is SVC else y
    fast, plain = (kind(100, gamma=0.1, shortcuts=s).fit(X, y) for s in (True, False))
    assert fast.n_iter_ < plain.n_iter_ / 4
    assert fast.dual_objective_ == pytest.approx(plain.dual_objective_, rel=1e-5)


@pytest.mark.parametrize(("m", "d", "n_classes"), [(298, 40, 2), (633, 40, 5), (110, 2, 7)])
def test_unscaled_columns_and_a_large_c_on_tables_that_begin_with_smo(m, d, n_classes):
    X, _ = sample(m, d)
    y = np.random.default_rng(1).permutation(m) % n_classes
    model = SVC(1e4, "linear").fit(X * np.geomspace(0.01, 300, d), y)
    assert model.converged_
    assert model.dual_objective_ == pytest.approx(model.primal_objective_, rel=1e-3)


@given(
    st.sampled_from(["linear", "poly", "rbf", "sigmoid"]),
    st.sampled_from([0.01, 1, 100]),
    st.integers(2, 6),
    st.sampled_from([0, 3]),
    st.integers(0, 999),
)
def test_any_mix_of_short_cuts_ends_feasible_and_within_tol(kernel, C, n_classes, decimals, seed):
    X, y = sample(180, 3, seed)
    X, y = X.round(decimals), y.argsort().argsort() * n_classes // len(y)
    model = SVC(C, kernel, 0.3).fit(X, y)
    for machine, f in zip(model.machines_, model.pair_scores(X).T, strict=True):
        assert_allclose(machine.f, f[machine.rows], atol=1e-6)
        assert machine.kkt_violation.max() <= 1e-3
        assert (machine.dual.c * machine.y >= 0).all()
        assert machine.alpha.max() <= C
        assert machine.dual.c.sum() == pytest.approx(0, abs=1e-9 * C)
