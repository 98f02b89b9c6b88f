import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model as reference

from ch03 import Lasso, LinearRegression, Ridge
from common import ConvergenceWarning, load_dataset

seeds, sizes = st.integers(0, 10**6), st.integers(2, 25)


def problem(seed, m, d):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, d)) * rng.uniform(0.2, 5, d) + rng.normal(size=(m, 1))
    return X, X[:, 0] - 2 * X[:, -1] + rng.normal(size=m) + 3


def assert_same_fit(ours, theirs, atol=1e-7):
    assert_allclose(ours.coef_, theirs.coef_, atol=atol)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=10 * atol)


@given(seeds, sizes, sizes)
def test_least_squares_is_the_shortest_solution(seed, m, d):
    X, y = problem(seed, m, d)
    X = np.c_[X, 3 * X[:, 0] - X[:, 1]]
    shortest = np.linalg.pinv(X - X.mean(axis=0), rcond=1e-10) @ (y - y.mean())
    assert_allclose(LinearRegression().fit(X, y).coef_, shortest, atol=1e-6)


@pytest.mark.parametrize("twins", [0, 2])
@pytest.mark.parametrize("unused", [0, 3])
def test_a_wide_weighted_table_gets_the_shortest_solution_and_its_rank(twins, unused):
    X, y = problem(0, 12, 30)
    X[:twins], weight = X[-1], np.r_[np.linspace(0.5, 3, 6), np.zeros(unused), np.ones(6 - unused)]
    ours = LinearRegression().fit(X, y, weight)
    assert_same_fit(ours, reference.LinearRegression().fit(X, y, weight))
    assert ours.rank_ == 11 - twins - unused


def test_least_squares_keeps_its_digits_on_a_polynomial():
    x = np.linspace(1, 2, 40)
    powers = np.vander(x, 8, increasing=True)[:, 1:]
    assert_allclose(LinearRegression().fit(powers, powers.sum(axis=1)).coef_, 1, atol=1e-4)


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), ([1e-8, 1, 1e8, 1e8], 0)])
def test_collinear_columns_far_away_or_in_mixed_units(scale, shift):
    X, y = problem(0, 30, 3)
    X = np.c_[X, 0.3 * X[:, 2]]
    model = LinearRegression().fit(X * scale + shift, y)
    assert model.rank_ == 3
    assert_allclose(
        model.predict(X * scale + shift), LinearRegression().fit(X, y).predict(X), atol=1e-4
    )


@pytest.mark.parametrize("rate", ["auto", 0.02])
def test_gradient_descent_reaches_the_closed_form(rate):
    X, y = problem(1, 50, 3)
    model = LinearRegression("gd", rate).fit(X, y)
    assert_same_fit(model, reference.LinearRegression().fit(X, y), 1e-5)
    assert np.diff(model.loss_curve_).max() < 1e-9


def test_divergence_names_the_learning_rate():
    with pytest.raises(ValueError, match="learning_rate=10"):
        LinearRegression("gd", 10).fit(*problem(1, 50, 3))


@given(seeds, sizes, sizes, st.sampled_from([0.01, 1, 100]))
def test_ridge_agrees_with_scikit_learn(seed, m, d, alpha):
    X, y = problem(seed, m, d)
    assert_same_fit(Ridge(alpha).fit(X, y), reference.Ridge(alpha).fit(X, y))


@given(seeds, sizes, sizes, st.sampled_from([1e-4, 0.01, 0.3, 100]))
def test_lasso_meets_the_conditions_for_a_minimum(seed, m, d, alpha):
    X, y = problem(seed, m, d)
    X = np.c_[X, X[:, 0], X[:, 0] + X[:, 1]]
    model = Lasso(alpha).fit(X, y)
    pull, active = (y - model.predict(X)) @ X / m, model.coef_ != 0
    assert_allclose(pull[active], alpha * np.sign(model.coef_[active]), atol=1e-6)
    assert np.abs(pull).max() <= alpha + 1e-6


@pytest.mark.parametrize("alpha", [0.003, 0.1, 2])
def test_lasso_has_the_weights_and_zeros_of_scikit_learn(alpha):
    wine = load_dataset("wine").X
    X, y = wine.drop(columns="alcohol"), wine["alcohol"]
    ours, theirs = (
        Lasso(alpha).fit(X, y),
        reference.Lasso(alpha, tol=1e-13, max_iter=10**5).fit(X, y),
    )
    assert_same_fit(ours, theirs, 1e-6)
    assert ((ours.coef_ == 0) == (theirs.coef_ == 0)).all()


def test_lasso_says_when_it_stops_early():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        Lasso(1e-3, max_iter=1).fit(*problem(0, 60, 25))


def awkward_tables():
    rng = np.random.default_rng(0)
    tall, wide = rng.normal(size=(30, 3)), rng.normal(size=(10, 30))
    yield np.vander(np.linspace(1, 2, 40), 9)[:, :-1]
    yield np.c_[tall, 3 * tall[:, 0]] * 1e8
    yield wide * np.r_[1e8, np.ones(29)]
    yield np.r_[wide, wide[:2]]


@pytest.mark.parametrize("X", list(awkward_tables()), ids=["powers", "copy", "units", "equal rows"])
@pytest.mark.parametrize("alpha", [1, 1e-10, 1e-20])
def test_ridge_on_awkward_tables(X, alpha):
    y = np.sin(np.arange(len(X)))
    U, sigma, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    sigma[sigma < 1e-13 * sigma[0]] = 0
    expected = (sigma / (sigma**2 + alpha) * ((y - y.mean()) @ U)) @ Vt
    assert_allclose(Ridge(alpha).fit(X, y).coef_, expected, atol=1e-6 * np.abs(expected).max())


@pytest.mark.parametrize("model", [Ridge(0), Ridge(1e-14), Lasso(0)], ids=repr)
def test_no_penalty_is_least_squares_and_fits_no_rounding(model):
    X, y = problem(0, 30, 3)
    X = np.c_[X, 0.3 * X[:, 2]]
    assert_allclose(model.fit(X + 1e9, y).coef_, LinearRegression().fit(X, y).coef_, atol=1e-5)


@given(seeds, sizes, sizes, st.sampled_from([1e-4, 0.01]), st.sampled_from([1, 1e-14]))
def test_lasso_on_one_hot_and_constant_columns(seed, m, d, alpha, unit):
    X, y = problem(seed, m, d)
    X = np.c_[np.ones(m), X > 0, X <= 0]
    model = Lasso(alpha * unit).fit(X, y * unit)
    pull, active = (y - model.predict(X) / unit) @ X / m, model.coef_ != 0
    assert_allclose(pull[active], alpha * np.sign(model.coef_[active]), atol=1e-6)
    assert np.abs(pull).max() <= alpha + 1e-6


def test_a_long_weighted_table_far_from_the_origin():
    X, y = problem(0, 3000, 4)
    weight = np.random.default_rng(0).integers(3, size=3000)
    theirs = reference.Ridge().fit(X, y, weight)
    X[weight == 0] = 1e100
    assert_allclose(Ridge().fit(X + 1e6, y, weight).coef_, theirs.coef_, atol=1e-8)
