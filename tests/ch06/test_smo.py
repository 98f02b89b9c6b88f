"""The solver against LIBSVM, through scikit-learn, and against the KKT conditions themselves."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import svm

from ch03 import OneVsOne
from ch06 import SVC, SVR, solver
from common import ConvergenceWarning, load_dataset, load_watermelon

MELONS = load_watermelon("3.0a")


def sample(m, d=4, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, d))
    return X, X[:, 0] + np.sin(2 * X[:, -1]) + rng.normal(0, 0.4, m)


def dual_objective(model, K, y, epsilon=0.0):
    c, rows = model.dual_coef_[0], model.support_
    return y[rows] @ c - epsilon * np.abs(c).sum() - c @ K[np.ix_(rows, rows)] @ c / 2


@pytest.mark.parametrize("shortcuts", [True, False])
@pytest.mark.parametrize("C", [0.01, 1, 30])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "laplacian"])
@pytest.mark.parametrize("kind", [SVC, SVR])
def test_the_dual_objective_is_libsvms(kind, kernel, C, shortcuts):
    X, y = sample(140 if shortcuts else 40)
    y = np.sign(y) if kind is SVC else y
    ours = kind(C, kernel, 0.2, coef0=1, shortcuts=shortcuts).fit(X, y)
    K, epsilon = ours.kernel_(X, X), getattr(ours, "epsilon", 0)
    peer = getattr(svm, kind.__name__)(C=C, kernel="precomputed", tol=1e-5).fit(K, y)
    assert ours.dual_objective_ == pytest.approx(dual_objective(peer, K, y, epsilon), rel=1e-4)
    assert ours.dual_objective_ == pytest.approx(dual_objective(ours, K, y, epsilon), rel=1e-9)
    method = "decision_function" if kind is SVC else "predict"
    assert_allclose(getattr(ours, method)(X), getattr(peer, method)(K), atol=0.01)


@pytest.mark.parametrize("kind", [SVC, SVR])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_working_sets_reach_the_same_optimum(kind, kernel, monkeypatch):
    for name, size in {"WORKING_SET": 40, "MOST_WHOLE": 0, "MOST_FREE": 30}.items():
        monkeypatch.setattr(solver, name, size)
    X, y = sample(300)
    y = np.sign(y) if kind is SVC else y
    ours = kind(1, kernel, 0.5, shortcuts=kernel == "rbf").fit(X, y)
    peer = getattr(svm, kind.__name__)(kernel=kernel, gamma=0.5, tol=1e-5).fit(X, y)
    best = dual_objective(peer, ours.kernel_(X, X), y, getattr(ours, "epsilon", 0))
    assert ours.dual_objective_ == pytest.approx(best, rel=1e-4)


def test_sigmoid_and_callable_kernels():
    X, y = sample(100)
    ours = SVC(kernel="sigmoid", gamma=0.05, coef0=-0.5).fit(X, y > 0)
    peer = svm.SVC(kernel="sigmoid", gamma=0.05, coef0=-0.5).fit(X, y > 0)
    assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=0.01)
    own = SVR(kernel=lambda A, B: (A @ B.T) ** 2).fit(X, y)
    assert_allclose(own.predict(X), SVR(1, "poly", 1, degree=2).fit(X, y).predict(X), atol=0.01)


@pytest.mark.parametrize(
    ("kernel", "C", "rows", "right"),
    [
        ("linear", 1e4, [3, 4, 5, 6, 7, 8, 10, 12, 13, 14, 15, 17], 14),
        ("rbf", 1e4, [2, 6, 7, 12, 14, 15], 17),
        ("linear", 100, [*range(3, 11), 12, 13, 14, 15, 17], 14),
        ("rbf", 100, [*range(3, 11), 12, 13, 14, 15, 17], 14),
        ("linear", 1, [*range(1, 11), *range(12, 18)], 9),
        ("rbf", 1, [*range(1, 11), *range(12, 18)], 9),
    ],
)
def test_exercise_6_2_is_what_libsvm_finds(kernel, C, rows, right):
    ours = SVC(C, kernel, 0.5).fit(MELONS.X, MELONS.y)
    peer = svm.SVC(C=C, kernel=kernel, gamma=0.5, tol=1e-8).fit(MELONS.X, MELONS.y)
    assert sorted(ours.support_ + 1) == rows
    assert ours.support_.tolist() == peer.support_.tolist()
    assert ours.n_support_.tolist() == peer.n_support_.tolist()
    assert ours.score(MELONS.X, MELONS.y) == pytest.approx(right / 17)
    assert_allclose(ours.dual_coef_, peer.dual_coef_, atol=1e-3 * C)


@pytest.mark.parametrize(("C", "kernel", "gamma"), [(1, "linear", 1), (1, "rbf", 10)])
def test_exercise_6_8_is_what_libsvm_finds(C, kernel, gamma):
    x, y = MELONS.X[["density"]], MELONS.X["sugar"]
    peer = svm.SVR(C=C, kernel=kernel, gamma=gamma, tol=1e-8).fit(x, y)
    assert_allclose(SVR(C, kernel, gamma).fit(x, y).predict(x), peer.predict(x), atol=1e-4)


@pytest.mark.parametrize("kind", ["SVC", "SVR"])
def test_the_bias_when_no_multiplier_is_free(kind):
    X, y = [[0], [1], [2], [7]], [-1, -1, 1, 1]
    ours = {"SVC": SVC, "SVR": SVR}[kind](0.01, "linear").fit(X, y)
    assert len(ours.free_support_) == 0
    assert_allclose(
        ours.intercept_, getattr(svm, kind)(C=0.01, kernel="linear").fit(X, y).intercept_
    )


def test_hard_margin():
    model = SVC(np.inf, "linear").fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert_allclose(model.alpha_, [0.25, 0, 0.25])
    assert_allclose([*model.coef_[0], *model.intercept_], [0.5, 0.5, -2])
    assert model.primal_objective_ == pytest.approx(model.dual_objective_) == 0.25
    X, _ = sample(300)
    wide = SVC(np.inf, "linear").fit(X, X[:, 0] > 0)
    assert (np.sign(X[:, 0]) * wide.decision_function(X)).min() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("m", [4, 60, 400])
def test_a_hard_margin_that_does_not_exist_is_refused(m):
    X = np.r_[[[0, 0], [1, 1], [0, 1], [1, 0]], sample(m, 2)[0][4:]]
    with pytest.raises(ValueError, match="does not separate"):
        SVC(np.inf, "linear").fit(X, np.arange(m) // 2 % 2)


@given(
    st.integers(0, 10**6),
    st.integers(2, 150),
    st.sampled_from(["linear", "rbf", "poly"]),
    st.sampled_from([0.01, 1, 1000]),
    st.sampled_from([None, 0, 0.5]),
)
def test_the_kkt_conditions_hold_on_tables_full_of_ties(seed, m, kernel, C, epsilon):
    X, y = (part.round() for part in sample(m, 2, seed))
    if epsilon is None:
        y = np.r_[1, -1, np.where(y[2:] > 0, 1, -1)]
        model = SVC(C, kernel).fit(X, y)
        excess = 1 - y * model.decision_function(X)
    else:
        model = SVR(C, kernel, epsilon=epsilon).fit(X, y)
        excess = np.abs(y - model.predict(X)) - epsilon
    alpha = model.alpha_
    assert 0 <= alpha.min() <= alpha.max() <= C
    assert model.dual_coef_.sum() == pytest.approx(0, abs=1e-8 * C)
    assert (excess[alpha < C] <= 1e-3).all() and (excess[alpha > 0] >= -1e-3).all()
    assert_allclose(model.slack_, np.maximum(excess, 0), atol=1e-5)
    assert model.kkt_violation_.max() <= 1e-3
    assert -1e-6 * C <= model.primal_objective_ - model.dual_objective_ <= 1e-3 * C * m


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize(("name", "scale"), [("iris", 1), ("digits", 16)])
def test_many_classes_are_one_against_one(name, scale, kernel):
    data = load_dataset(name)
    rows = np.random.default_rng(0).permutation(len(data.y))[:200]
    X, y = data.X.to_numpy()[rows] / scale, data.y.to_numpy()[rows]
    ours = SVC(1, kernel, 0.1, tol=1e-6).fit(X, y)
    peer = svm.SVC(kernel=kernel, gamma=0.1, tol=1e-6, decision_function_shape="ovo").fit(X, y)
    assert_allclose(ours.pair_scores(X + 0.1), -peer.decision_function(X + 0.1), atol=2e-3)
    wrapped = OneVsOne(SVC(1, kernel, 0.1, tol=1e-6)).fit(X, y)
    assert_allclose(ours.decision_function(X + 0.1), wrapped.decision_function(X + 0.1))
    assert ours.alpha_.shape == (ours.code_.shape[1], len(X))


def test_the_names_of_the_classes_do_not_steer_the_solver():
    X, y = sample(200)
    codes = np.digitize(y, [-1, 0, 1])
    one, other = (SVC(tol=0.3).fit(X, labels) for labels in (codes, 3 - codes))
    assert (one.predict(-X) == 3 - other.predict(-X)).all()
    assert one.dual_objective_ == pytest.approx(other.dual_objective_, rel=1e-12)


@pytest.mark.parametrize("m", [100, 569])
def test_unscaled_data_with_a_large_c_finish(m):
    cancer = load_dataset("breast_cancer")
    model = SVC(100, "linear").fit(cancer.X[:m], cancer.y[:m])
    assert model.converged_
    assert model.dual_objective_ == pytest.approx(model.primal_objective_, rel=1e-2)


def test_hopeless_scaling_stops_and_says_to_scale():
    X, y = sample(60)
    with pytest.warns(ConvergenceWarning, match="Scale the columns"):
        model = SVC(1e6, "linear", max_iter=3000).fit(X * [1, 1e9, 1, 1], y > 0)
    assert np.isfinite(model.decision_function(X)).all()


@pytest.mark.parametrize(("unit", "shift"), [(1e-8, 0), (1e8, 0), (1, 1e9)])
def test_regression_ignores_the_units_of_y(unit, shift):
    X, y = sample(80)
    moved = SVR(unit, epsilon=0.1 * unit).fit(X, y * unit + shift)
    assert_allclose((moved.predict(X) - shift) / unit, SVR().fit(X, y).predict(X), atol=5e-3)


def test_a_tube_that_holds_everything_needs_no_support_vector():
    model = SVR(epsilon=5).fit([[0], [1], [2]], [1, 2, 6])
    assert len(model.support_) == 0
    assert_allclose(model.predict([[9]]), [3.5])


def test_a_large_fit_never_holds_the_kernel_matrix():
    X, _ = sample(12_000)
    tracemalloc.start()
    SVC().fit(X + 3 * np.sign(X[:, :1]), X[:, 0] > 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6  # the matrix would take 1,152 MB


@pytest.mark.parametrize(
    "settings",
    [{"C": 0}, {"C": "big"}, {"tol": 0}, {"max_iter": 0}, {"shortcuts": "no"}, {"epsilon": -1}],
)
def test_bad_settings_are_named(settings):
    for model in SVC(), SVR():
        if settings.keys() <= model.get_params().keys():
            with pytest.raises(ValueError, match=next(iter(settings))):
                model.set_params(**settings).fit([[0], [1]], [0, 1])


def test_too_many_rows_are_refused():
    with pytest.raises(ValueError, match="up to 200,000 rows"):
        SVR().fit(np.zeros((200_001, 1)), np.zeros(200_001))
