import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression as Reference

from ch03 import LogisticRegression, SoftmaxRegression
from ch03.losses import LogisticLoss, SquaredLoss
from ch03.softmax import SoftmaxLoss
from common import ConvergenceWarning, load_dataset, load_watermelon

MELONS = load_watermelon("3.0a")
BOTH = pytest.mark.parametrize("kind", [LogisticRegression, SoftmaxRegression])


@pytest.mark.parametrize(("solver", "atol"), [("newton", 1e-5), ("gd", 2e-3)])
def test_exercise_3_3(solver, atol):
    model = LogisticRegression(solver=solver).fit(MELONS.X, MELONS.y)
    assert_allclose([*model.coef_[0], *model.intercept_], [3.15833, 12.52120, -4.42886], atol=atol)
    assert_allclose(model.loss_curve_[[0, -1]], [17 * np.log(2), 8.68366], atol=1e-5)
    assert MELONS.y.index[model.predict(MELONS.X) != MELONS.y].tolist() == [6, 7, 8, 14, 15]
    assert model.converged_ and len(model.loss_curve_) == model.n_iter_ + 1


@given(st.integers(0, 10**6), st.sampled_from([SquaredLoss, LogisticLoss, SoftmaxLoss]))
def test_derivatives_match_finite_differences(seed, kind):
    rng = np.random.default_rng(seed)
    y = np.eye(3)[rng.integers(3, size=20)].T if kind is SoftmaxLoss else rng.integers(2, size=20)
    loss = kind.of(rng.normal(size=(20, 3)), y, rng.random(20), l2=0.7)
    beta = rng.normal(size=loss.start().shape)
    beta -= beta.mean(axis=0) * (kind is SoftmaxLoss)
    gradient = loss.evaluate(beta)[1]

    def part(k):
        return lambda flat: np.ravel(loss.evaluate(flat.reshape(beta.shape))[k])

    assert_allclose(gradient.ravel(), approx_fprime(beta.ravel(), part(0)), atol=1e-4)
    hessian, step = approx_fprime(beta.ravel(), part(1)), loss.newton_step(beta, gradient)
    slack = 0.15 * np.abs(gradient).max() if kind is SoftmaxLoss else 1e-4
    assert_allclose(hessian @ step.ravel(), gradient.ravel(), atol=slack)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (LogisticRegression, "breast_cancer"),
        (SoftmaxRegression, "wine"),
        (SoftmaxRegression, "iris"),
    ],
)
@pytest.mark.parametrize("l2", [0.1, 10])
def test_agrees_with_scikit_learn_on_unscaled_data(kind, name, l2):
    data = load_dataset(name)
    ours = kind(l2).fit(data.X, data.y)
    theirs = Reference(C=1 / l2, solver="newton-cholesky", tol=1e-12).fit(data.X, data.y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-4)
    assert_allclose(ours.predict_proba(data.X), theirs.predict_proba(data.X), atol=1e-5)


@BOTH
def test_separable_data_give_finite_weights_and_a_warning(kind):
    with pytest.warns(ConvergenceWarning, match="separable"):
        model = kind().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
    assert model.predict([[0], [1], [2], [3]]).tolist() == [0, 0, 1, 1]
    assert np.isfinite(model.coef_).all() and not model.converged_


@BOTH
def test_partly_separable_data_warn_too(kind):
    with pytest.warns(ConvergenceWarning, match="separable"):
        model = kind().fit([[0], [0], [0], [1], [1]], [0, 0, 1, 1, 1])
    assert_allclose(model.predict_proba([[0], [1]])[:, 1], [1 / 3, 1], atol=1e-5)


@pytest.mark.parametrize("outlier", [1e4, 999_999_999])
def test_a_far_outlier_is_not_separation(outlier):
    model = LogisticRegression().fit([[-2], [-1], [1], [2], [outlier]], [0, 1, 0, 1, 1])
    assert model.coef_[0, 0] == pytest.approx(0.42, abs=0.005)


def test_the_penalty_shrinks_the_slope():
    X, y = [[-2], [-1], [1], [2]], [0, 1, 0, 1]
    slopes = [LogisticRegression(l2).fit(X, y).coef_[0, 0] for l2 in [0, 1, 10]]
    assert slopes[0] == pytest.approx(0.42, abs=0.005)
    assert slopes[0] > slopes[1] > slopes[2] > 0


def test_a_duplicated_column_shares_the_weight():
    model = LogisticRegression().fit(MELONS.X.assign(again=MELONS.X["sugar"]), MELONS.y)
    assert_allclose(model.coef_[0], [3.15833, 6.2606, 6.2606], atol=1e-4)


def test_huge_scores_do_not_overflow():
    loss = LogisticLoss.of(np.array([[1.0], [-1.0]]), np.array([0.0, 0.0]))
    assert loss.evaluate(np.array([1e4, 0]))[0] == 1e4
    model = LogisticRegression().fit(MELONS.X, MELONS.y)
    assert model.predict_proba([[1e6, 1e6], [-1e6, -1e6]]).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("threshold", [0, 0.3, 0.8, 1])
def test_threshold(threshold):
    model = LogisticRegression(threshold=threshold).fit(MELONS.X, MELONS.y)
    expected = model.predict_proba(MELONS.X)[:, 1] > threshold
    assert ((model.predict(MELONS.X) == "yes") == expected).all()


@pytest.mark.parametrize(("rate", "cause"), [(0.01, "raise max_iter"), (50, "too large")])
def test_a_poor_learning_rate_is_named(rate, cause):
    with pytest.warns(ConvergenceWarning, match=cause):
        LogisticRegression(solver="gd", learning_rate=rate, max_iter=50).fit(MELONS.X, MELONS.y)


def test_three_classes_point_to_the_remedy():
    with pytest.raises(ValueError, match="SoftmaxRegression"):
        LogisticRegression().fit([[0], [1], [2]], ["a", "b", "c"])


@BOTH
@pytest.mark.parametrize("positives", [3, 6000])
def test_a_long_table_reaches_the_same_minimum(kind, positives):
    rng = np.random.default_rng(0)
    y = np.arange(12_000) < positives
    X = rng.normal(size=(12_000, 3)) + y[:, None]
    theirs = Reference(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert_allclose(kind().fit(X, y).predict_proba(X), theirs.predict_proba(X), atol=1e-6)


@BOTH
@pytest.mark.parametrize("seed", [0, 8, 10, 19])
def test_powers_of_a_year_lose_no_direction(kind, seed):
    rng = np.random.default_rng(seed)
    year = rng.uniform(1990, 2020, 200)
    y = rng.normal(size=200) < 2 * np.cos(year / 3)
    raw, tame = (np.vander(x, 5)[:, :-1] for x in (year, (year - 2005) / 15))
    assert_allclose(
        kind().fit(raw, y).predict_proba(raw), kind().fit(tame, y).predict_proba(tame), atol=1e-3
    )


@BOTH
@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1, 1e5), (1e-8, 0)])
def test_the_rounding_of_a_collinear_column_is_not_fitted(kind, scale, shift):
    X = MELONS.X.assign(mix=0.3 * MELONS.X["sugar"] + MELONS.X["density"]) * scale + shift
    assert kind().fit(X, MELONS.y).loss_curve_[-1] == pytest.approx(8.68366, abs=1e-4)


@BOTH
@pytest.mark.parametrize(("m", "spread"), [(60, 0), (60, 3), (300, 0), (300, 3)])
def test_a_wide_table_reaches_the_minimum(kind, m, spread):
    rng = np.random.default_rng(0)
    y = np.arange(m) % (2 if kind is LogisticRegression else 3)
    X = (rng.normal(size=(m, 160)) + rng.normal(size=(m, 1))) * np.logspace(0, spread, 160) / 10
    theirs = Reference(solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert_allclose(kind(l2=1).fit(X, y).coef_, theirs.coef_, atol=1e-5)


def test_a_long_separable_table_warns():
    x = np.random.default_rng(0).normal(size=(12_000, 2))
    with pytest.warns(ConvergenceWarning, match="separable"):
        assert LogisticRegression().fit(x, x[:, 0] > 0).score(x, x[:, 0] > 0) == 1
