"""Trees that minimise a second-order expansion of the loss, as in XGBoost.

A leaf whose rows have slopes that add up to G and curvatures that add up to H is worth
Gw + ½(H + λ)w² + γ. Chapter 4's grower does the rest. The write-up derives each formula.
"""

from dataclasses import dataclass, replace

import numpy as np

from ch04.criteria import Criterion, Statistics, Summary
from ch04.growing import Limits, grow
from ch04.nodes import Entries, Tree, pick
from ch04.runs import RankedTable, paired
from ch08.histograms import HistogramSplitter, node_sums, of_rows, root_cells
from ch08.joining import join
from common.arrays import TIE, Indices, Matrix, Vector, row_blocks

FLATTEST = 1e-12  # stands in for H + λ = 0
ROWS_AT_ONCE = 2**13  # the trees of several classes grow side by side, up to this many rows


class SecondOrder(Criterion):
    """A node's value is (w, G, H). No row is ever shared out, so each keeps its `weight`."""

    def __init__(
        self, g: Matrix, h: Matrix, weight: Vector, reg_lambda: float, min_child_weight: float
    ) -> None:
        self.reg_lambda, self.min_child_weight = reg_lambda, min_child_weight
        weighted_g, h = weight * g, weight * h
        self.g_and_h, self.least_h = paired(weighted_g, h), h.min()
        self.squares_and_weight = paired(weighted_g * g, weight)

    def summarise(self, entries: Entries, n_nodes: int) -> Summary:
        G, H = node_sums(self.g_and_h, entries, n_nodes)
        squares, total = node_sums(self.squares_and_weight, entries, n_nodes)
        curvature = np.maximum(H + self.reg_lambda, FLATTEST)
        w = -G / curvature  # the bottom of the leaf's parabola
        unit = squares * (total / curvature)  # the size of a gain here, against which ties are told
        return Summary(np.array([w, G, H]).T, total, unit > 1e-280, unit)

    def statistics(self, entries: Entries, summary: Summary) -> Statistics:
        g_and_h = of_rows(self.g_and_h, entries.row)
        return Statistics([g_and_h.real, g_and_h.imag])

    def cost(self, sums: Matrix) -> Vector:
        """The leaf's lowest value, −½G² / (H + λ); the splitter's scale of G holds the ½."""
        G, H = sums[0], sums[1]
        divisor = -self.reg_lambda - H
        if self.reg_lambda <= FLATTEST:
            divisor = np.minimum(divisor, -FLATTEST)
        cost = np.square(G)
        cost /= divisor
        if self.least_h < self.min_child_weight:  # if no row is too light, no branch is
            cost[self.min_child_weight * (1 - 1e-9) > H] = np.inf
        return cost


def leaf_values(trees: Tree, X: Matrix) -> Matrix:
    """The w that each tree (row) gives each sample (column)."""
    return replace(trees, value=trees.value[:, :1].copy()).predict(X)[:, :, 0]


def prune(tree: Tree, gamma: float) -> Tree:
    """From the bottom up, undo each split that gains no more than γ, the price of a leaf."""
    leaf, left, w, G = tree.is_leaf, tree.first_child, tree.value[:, 0], tree.value[:, 1]
    weak = ~leaf & (tree.splits.gain <= gamma + TIE * np.abs(w * G))
    if not np.count_nonzero(weak):
        return tree
    right = left + ~leaf
    while (undone := weak & ~leaf & leaf[left] & leaf[right]).any():
        leaf = leaf | undone
    return tree.cut(leaf, (tree.parent < 0) | ~leaf[tree.parent])


@dataclass
class NewtonTrees:
    """Grows each round's trees, one for each row of scores, on a table that is sorted once."""

    max_depth: int | None
    reg_lambda: float
    gamma: float
    min_child_weight: float
    subsample: float
    colsample: float
    rng: np.random.Generator

    def prepare(self, table: RankedTable, weight: Vector, n_scores: int) -> None:
        self.X, self.weight = table.X, weight
        self.at_once = int(np.clip(ROWS_AT_ONCE // len(weight), 1, n_scores))
        # Each class has its own g and h, so each gets its own copy of the rows.
        self.table = table.tiled(self.at_once)
        self.table.X = np.asfortranarray(self.table.X)  # a split reads down one column
        self._use(np.arange(len(table.rank)))

    def __call__(self, g: Matrix, h: Matrix) -> tuple[Tree, Matrix]:
        """The trees, and their `leaf_values` for the training rows."""
        weight = self.weight
        if self.subsample < 1:
            rows, weight = self._sample(len(weight), self.subsample), np.zeros_like(weight)
            weight[rows] = self.weight[rows]
        if self.colsample < 1:
            self._use(self._sample(self.X.shape[1], self.colsample))
        h = np.maximum(h, 1e-16)  # however sure the model is of a row, it still counts
        parts, w = [], np.empty_like(g)
        for part in row_blocks(len(g), 1, self.at_once):
            trees, w[part] = self._side_by_side(g[part], h[part], weight)
            parts.append(trees)
        grown = join(parts)
        trees = prune(grown, self.gamma)
        if trees is not grown or self.subsample < 1:  # the growth did not place every row
            w = leaf_values(trees, self.X)
        return trees, w

    def _side_by_side(self, g: Matrix, h: Matrix, weight: Vector) -> tuple[Tree, Matrix]:
        """A tree for each row of g, and the w of the leaves in which the growth left the rows."""
        n = len(g)
        criterion = SecondOrder(g, h, weight, self.reg_lambda, self.min_child_weight)
        splitter = HistogramSplitter(
            self.table,
            criterion,
            multiway=False,
            learn_gaps=True,
            attributes=self.attributes,
            cells=self.cells,
            g_and_h=criterion.g_and_h,
            least_h=criterion.least_h,
        )
        weights = weight if n == 1 else (np.eye(n)[:, :, None] * weight).reshape(n, -1)
        reached = np.arange(n).repeat(len(weight))
        trees = grow(splitter, weights, Limits(self.max_depth), reached=reached)
        return trees, pick(trees.value[:, 0], reached).reshape(n, -1)

    def _use(self, attributes: Indices) -> None:
        self.attributes, self.cells = attributes, root_cells(self.table, attributes)

    def _sample(self, n: int, share: float) -> Indices:
        return np.sort(self.rng.choice(n, max(1, round(share * n)), replace=False))
