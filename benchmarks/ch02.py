"""Performance measures, splitting and preparation."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn import impute, linear_model, metrics, model_selection, pipeline, preprocessing, utils

import ch02
from benchmarks.harness import Case
from benchmarks.inputs import Data, classes, real, texts, values
from ch03 import Ridge

equal: Callable[..., Case] = partial(Case, higher_is_better=None, tolerance=1e-6)


def scored(m: int, decimals: int = 15) -> Data:
    """X holds one learner's scores."""
    X, y, *_ = classes(m, 2)
    return Data(X[:, 0].round(decimals), y, None, None)


def tumour_sizes() -> Data:
    X, y, *_ = real("breast_cancer")
    return Data(X[:, 0], y == "malignant", None, None)


def labelled(m: int, k: int, text: bool = False) -> Data:
    """X holds one learner's predictions."""
    rng = np.random.default_rng(m + k)
    y, guesses = rng.integers(k, size=(2, m))
    names = np.array([f"class {j}" for j in range(k)], dtype=object) if text else np.arange(k)
    return Data(names[np.where(rng.random(m) < 0.7, y, guesses)], names[y], None, None)


def estimated(m: int) -> Data:
    X, y, *_ = values(m, 1)
    return Data(X[:, 0], y, None, None)


def with_gaps(m: int, d: int) -> Data:
    data = classes(m, d)
    for X in data.X, data.X_test:
        X[np.random.default_rng(0).random(X.shape) < 0.05] = np.nan
    return data


def measure(
    ours: Any, peer: Any, inputs: dict[str, Any], value: Callable[[Any], float] = float
) -> list[Case]:
    """A function of (truth, outputs) beside its peer, on each of the inputs."""
    name = getattr(ours, "func", ours).__name__
    sides = [lambda data: ours(data.y, data.X), lambda data: peer(data.y, data.X)]
    quality = {"quality": lambda result, _: value(result), "measure": "value"}
    return [equal(name, title, data, *sides, **quality) for title, data in inputs.items()]


def true_positives(tables: Any) -> float:
    return np.sum(tables[:, 1, 1] if isinstance(tables, np.ndarray) else tables[1].tp)


def output_size(model: Any, data: Data) -> float:
    return float(np.mean(np.asarray(model.transform(data.X_test), dtype=float) ** 2))


def transformer(ours: Any, peer: Any, inputs: dict[str, Any]) -> list[Case]:
    quality = {"quality": output_size, "measure": "mean square", "then": "transform"}
    return [equal(type(ours).__name__, *item, ours, peer, **quality) for item in inputs.items()]


def splitter(name: str, ours: Any, peer: Any, inputs: dict[str, Any]) -> list[Case]:
    """Functions of the labels that give a list of splits."""
    sides = [lambda data: ours(data.y), lambda data: list(peer.split(data.y, data.y))]
    quality = {
        "quality": lambda splits, _: sum(len(s[1]) for s in splits),
        "measure": "rows tested",
    }
    return [equal(name, title, data, *sides, **quality) for title, data in inputs.items()]


SCORES = {
    "breast cancer": tumour_sizes,
    "500,000 scores": partial(scored, 500_000),
}
TIED = {"500,000 tied scores": partial(scored, 500_000, 1)}
TWO = {"300 labels": partial(labelled, 300, 2), "500,000 labels": partial(labelled, 500_000, 2)}
MANY = {
    "300 labels, 5 text classes": partial(labelled, 300, 5, text=True),
    "500,000 labels, 100 classes": partial(labelled, 500_000, 100),
}
VALUES = {"300 values": partial(estimated, 300), "500,000 values": partial(estimated, 500_000)}
TABLES = {"wine": partial(real, "wine"), "100,000 × 50": partial(classes, 100_000, 50)}
WIDE = {"MNIST, DataFrame": partial(real, "mnist", frame=True)}
TEXTS = {"300 × 10 text": partial(texts, 300, 10), "50,000 × 20 text": partial(texts, 50_000, 20)}
GAPS = {"300 × 10": partial(with_gaps, 300, 10), "100,000 × 50": partial(with_gaps, 100_000, 50)}

MODEL = ch02.Pipeline([ch02.StandardScaler()], Ridge())
PEER = pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.Ridge())
FOLDS, ALPHAS, ERROR = model_selection.KFold(5), [0.1, 10, 1000], "neg_mean_squared_error"


def peer_bootstrap(data: Data) -> tuple[Any, Any]:
    drawn = utils.resample(np.arange(len(data.y)))
    return drawn, np.flatnonzero(np.bincount(drawn, minlength=len(drawn)) == 0)


def cross_validation(data: Data) -> float:
    return ch02.cross_validate(MODEL, data.X, data.y, FOLDS.split(data.X)).mean


def peer_cross_validation(data: Data) -> float:
    return -model_selection.cross_val_score(PEER, data.X, data.y, cv=FOLDS, scoring=ERROR).mean()


def search(data: Data) -> float:
    grid = {"model__alpha": ALPHAS}
    return ch02.grid_search(MODEL, grid, data.X, data.y, FOLDS.split(data.X)).best_score_


def peer_search(data: Data) -> float:
    peer = model_selection.GridSearchCV(PEER, {"ridge__alpha": ALPHAS}, cv=FOLDS, scoring=ERROR)
    return -peer.fit(data.X, data.y).best_score_


CASES = [
    *measure(ch02.accuracy, metrics.accuracy_score, MANY),
    *measure(ch02.error_rate, metrics.zero_one_loss, MANY),
    *measure(ch02.mean_squared_error, metrics.mean_squared_error, VALUES),
    *measure(ch02.confusion_matrix, metrics.confusion_matrix, MANY, np.trace),
    *measure(ch02.class_counts, metrics.multilabel_confusion_matrix, MANY, true_positives),
    *measure(ch02.binary_counts, metrics.confusion_matrix, TWO, np.max),
    *measure(partial(ch02.f_beta, beta=2), partial(metrics.fbeta_score, beta=2), TWO),
    *measure(ch02.precision, metrics.precision_score, TWO),
    *measure(ch02.recall, metrics.recall_score, TWO),
    *measure(
        partial(ch02.f1_score, average="mean"), partial(metrics.f1_score, average="macro"), MANY
    ),
    *measure(ch02.auc, metrics.roc_auc_score, SCORES | TIED),
    *measure(ch02.rank_loss, lambda y, scores: 1 - metrics.roc_auc_score(y, scores), SCORES),
    *measure(ch02.average_precision, metrics.average_precision_score, SCORES),
    *measure(
        ch02.roc_curve,
        partial(metrics.roc_curve, drop_intermediate=False),
        SCORES,
        lambda curve: curve[1].mean(),
    ),
    # The peer's extra point at recall 0 adds nothing to this sum.
    *measure(ch02.pr_curve, metrics.precision_recall_curve, SCORES, lambda c: c[0] @ c[1]),
    *splitter(
        "holdout",
        lambda y: [ch02.holdout(y)],
        model_selection.StratifiedShuffleSplit(1, test_size=0.3),
        MANY,
    ),
    *splitter("k_fold", ch02.k_fold, model_selection.StratifiedKFold(10, shuffle=True), MANY),
    *splitter(
        "leave_one_out",
        ch02.leave_one_out,
        model_selection.LeaveOneOut(),
        {"wine": TABLES["wine"], "digits": partial(real, "digits")},
    ),
    *(
        equal("bootstrap", title, data, lambda data: ch02.bootstrap(data.y), peer_bootstrap,
              lambda split, _: len(split[0]), "rows drawn")
        for title, data in TWO.items()
    ),
    *(Case("Pipeline", f"scaler and ridge, {m:,} × {d}", partial(values, m, d), MODEL, PEER)
      for m, d in [(400, 25), (40_000, 15)]),
    *transformer(ch02.StandardScaler(), preprocessing.StandardScaler(), TABLES | WIDE),
    *transformer(ch02.MinMaxScaler(), preprocessing.MinMaxScaler(), TABLES),
    *transformer(
        ch02.OneHotEncoder(),
        preprocessing.OneHotEncoder(sparse_output=False, handle_unknown="ignore"),
        TEXTS,
    ),
    *transformer(ch02.SimpleImputer(), impute.SimpleImputer(), GAPS),
    *(
        equal(name, f"ridge, {m:,} × {d}", partial(values, m, d), ours, peer,
              lambda error, _: error, "squared error")
        for name, ours, peer in [
            ("cross_validate", cross_validation, peer_cross_validation),
            ("grid_search", search, peer_search),
        ]
        for m, d in [(300, 10), (20_000, 30)]
    ),
]  # fmt: skip
