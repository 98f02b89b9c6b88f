"""Many pairs of classes at once give what each pair gives alone."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ch06 import SVC, show_steps
from common import ConvergenceWarning


def table(sizes, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return (rng.normal(size=(len(y), 3)) + rng.normal(size=(len(sizes), 3))[y]).round(), y


@pytest.mark.parametrize("C", [0.01, 1, 300])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("sizes", [[20] * 5, [90, 9, 8, 7, 1], [3, 2, 3, 2, 1]])
def test_each_pair_reaches_its_own_optimum(sizes, kernel, C):
    X, y = table(sizes)
    weight = np.resize([1, 2, 0.5, 0], len(y)) + (y == 4)
    model = SVC(C, kernel, 0.3).fit(X, y, weight)
    assert any(machine.run.started for machine in model.machines_)
    for machine, f in zip(model.machines_, model.pair_scores(X).T, strict=True):
        rows = machine.rows
        alone = SVC(C, kernel, 0.3, tol=1e-6).fit(X[rows], y[rows], weight[rows])
        assert machine.dual_objective == pytest.approx(alone.dual_objective_, rel=1e-4)
        assert_allclose(machine.f, f[rows], atol=1e-7)
        assert_allclose(machine.f, alone.decision_function(X[rows]), atol=0.02)
        assert machine.kkt_violation.max() <= 1e-3
        assert (machine.alpha <= machine.C).all()
        assert machine.dual.c.sum() == pytest.approx(0, abs=1e-9 * C)


@pytest.mark.parametrize(("n_classes", "n_steps"), [(4, 30), (5, 50)])
def test_max_iter_and_the_hard_margin_hold_for_a_stack(n_classes, n_steps):
    X, y = table([20] * n_classes)
    with pytest.warns(ConvergenceWarning, match=f"after {n_steps} steps"):
        SVC(max_iter=5).fit(X, y)
    with pytest.raises(ValueError, match="does not separate"):
        SVC(np.inf, "linear").fit(X, y)
    apart = X + 9 * y[:, None]
    assert SVC(np.inf, "linear").fit(apart, y).hinge_loss_ < 0.01


def test_the_working_shows_the_steps_of_plain_smo():
    X, y = table([20] * 5)
    fast, plain = (show_steps(SVC(shortcuts=s), X, y).tables for s in (True, False))
    for k in 1, 3, 5:
        assert fast[k][["i", "j"]].equals(plain[k][["i", "j"]])
