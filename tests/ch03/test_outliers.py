"""One value far beyond the rest of its column must not freeze that column's weight."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model

from ch03 import LogisticRegression, SoftmaxRegression
from common import ConvergenceWarning


def table(m=200, d=3, cuts=(0,)):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, d))
    return X, np.digitize(X[:, 0] + X[:, 1] + rng.normal(size=m), cuts)


def with_outlier(X, y, value, label):
    return np.vstack([value * np.eye(1, X.shape[1]), X]), np.r_[label, y]


def oracle(X, y, l2):
    peer = linear_model.LogisticRegression(C=1 / l2 if l2 else np.inf, tol=1e-10, max_iter=5000)
    return peer.fit(X, y).predict_proba(X)


@pytest.mark.parametrize("value", [1e7, 999_999_999_999, 1e14])
@pytest.mark.parametrize(
    ("m", "d", "l2"), [(200, 3, 0), (200, 3, 1), (12_000, 3, 0), (300, 200, 1)]
)
def test_an_outlier_on_its_own_side_changes_nothing(m, d, l2, value):
    X, y = table(m, d)
    model = LogisticRegression(l2).fit(*with_outlier(X, y, value, 1))
    assert model.converged_
    assert_allclose(model.predict_proba(X), oracle(X, y, l2), atol=1e-3)


@pytest.mark.parametrize("kind", [LogisticRegression, SoftmaxRegression])
def test_an_outlier_on_the_wrong_side_silences_its_column(kind):
    X, y = table()
    model = kind().fit(*with_outlier(X, y, 1e12, 0))
    assert model.converged_
    assert_allclose(model.predict_proba(X), oracle(X[:, 1:], y, 0), atol=1e-5)


def test_three_classes_with_an_outlier():
    X, y = table(300, 200, cuts=(-1, 1))
    model = SoftmaxRegression(1).fit(*with_outlier(X, y, 5e6, 2))
    assert_allclose(model.predict_proba(X), oracle(X, y, 1), atol=1e-4)


@pytest.mark.parametrize(
    ("model", "cuts", "value"),
    [
        (LogisticRegression(), [0], 3.4e38),
        (LogisticRegression(1, "gd"), [0], 1e7),
        (SoftmaxRegression(1), [-1, 1], 1e12),
    ],
)
def test_a_value_beyond_the_solvers_reach_is_refused_by_column(model, cuts, value):
    with pytest.raises(ValueError, match=r"Column 'x1' has a value .* too far"):
        model.fit(*with_outlier(*table(cuts=cuts), value, 1))


def test_tiny_probabilities_are_not_outliers():
    X, y = table(cuts=(-1, 1))
    X = np.column_stack([X, np.where(np.arange(len(X)) % 8, 1e-30 * X[:, 2] ** 2, 1)])
    for l2 in 0, 1:
        model = SoftmaxRegression(l2).fit(X, y)
        assert_allclose(model.predict_proba(X), oracle(X, y, l2), atol=1e-4)


def test_separable_data_with_an_outlier_are_still_called_separable():
    with pytest.warns(ConvergenceWarning, match="separable"):
        model = LogisticRegression().fit([[0], [1], [2], [3], [1e12]], [0, 0, 1, 1, 1])
    assert model.predict([[1], [2]]).tolist() == [0, 1]
