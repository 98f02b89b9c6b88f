"""Array bookkeeping: the G and H of every bin of every attribute, as complex numbers G + iH."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ch04.criteria import Statistics, Summary
from ch04.nodes import Entries, pick
from ch04.runs import PAIR, RankedTable, Runs
from ch04.splitting import Splitter
from common.arrays import Indices, Matrix, Vector

MOST_CELLS = 2**20  # (attribute, node, bin) triples in one level
FEW_CELLS = 2**15  # so few are worth laying out even if most stay empty
CELLS_AT_ONCE = 2**15  # scored in one call: few enough to stay in the cache
PAIRS_AT_ONCE = 2**14  # (attribute, entry) pairs added up in one call
FEWEST_TO_SUBTRACT = 2**15  # such pairs in a level
FEWEST_FOR_LANES = 2**13  # rows
# Below these shares, the rounding errors of a subtraction would blur a row or a node.
LEAST_H = 1e-9  # a row's h, of the whole H
LEAST_UNIT = 1e-4  # a node's unit of gain, of the largest in the level above


@dataclass
class HistogramSplitter(Splitter):
    """Chapter 4's splitter, with a shorter way to its sums where there are few nodes.

    It serves one growth, level by level, with two branches to a split. `cells` is `root_cells`.
    Each node's G is handed on in a scale of its own, so that its gains come out in its unit.
    """

    cells: Indices = field(kw_only=True)
    g_and_h: Vector = field(kw_only=True)
    least_h: float = field(kw_only=True)
    above: tuple[Matrix, Summary] | None = None  # the last level's histograms, and its nodes

    def _add_up(
        self, entries: Entries, summary: Summary, attributes: Indices, wanted: list[Statistics]
    ) -> Iterator[tuple[Indices, Runs, list[Matrix]]]:
        d, m, width = len(attributes), len(entries.row), self.table.width
        n_nodes, scale = len(summary.unit), (2 * summary.unit) ** -0.5
        n_cells = d * n_nodes * width
        if n_cells > min(MOST_CELLS, m * d * (4 if n_cells <= FEW_CELLS else 2)):
            self.above, (g, h) = None, wanted[0].values
            scaled = Statistics([g * scale[entries.node], h])
            yield from super()._add_up(entries, summary, attributes, [scaled])
            return
        if m * d >= FEWEST_TO_SUBTRACT and self._can_subtract(summary):
            sums, least = self._by_subtraction(entries, summary), self.least_h
        else:
            sums, least = self._histograms(entries.row, entries.node, n_nodes), 0
        self.above = sums, summary
        by_attribute = sums.reshape(n_nodes, d, width).swapaxes(0, 1)
        step = CELLS_AT_ONCE // (n_nodes * width) or 1
        for start in range(0, d, step):
            block = by_attribute[start : start + step].ravel()
            filled = (block.imag > least / 2).nonzero()[0]  # no row's h is below `least`, or 0
            bounds = filled.searchsorted(np.arange(0, len(block) + 1, width))
            runs = Runs(filled, None, None, bounds[:-1], bounds[1:] - bounds[:-1])
            some, found = attributes[start : start + step], pick(block, filled).view(PAIR).T
            found[0] *= scale[None].repeat(len(some), axis=0).repeat(runs.length)
            yield some, runs, [found]

    def _histograms(self, row: Indices, node: Indices, n_nodes: int) -> Matrix:
        """Add each row to its bin of every attribute. The sums have a row for each node."""
        d = len(self.cells)
        size, step = d * self.table.width, min(PAIRS_AT_ONCE // len(row) or 1, d)
        sums, g_and_h = np.zeros(n_nodes * size, complex), of_rows(self.g_and_h, row)
        first_cell = node * size if n_nodes > 1 else None
        if step > 1:
            g_and_h = g_and_h[None].repeat(step, axis=0).ravel()
        for start in range(0, d, step):
            cell = of_rows(self.cells[start : start + step], row)
            if first_cell is not None:
                cell = cell + first_cell
            np.add.at(sums, cell.ravel(), g_and_h[: cell.size])
        return sums.reshape(n_nodes, size)

    def _can_subtract(self, summary: Summary) -> bool:
        """Whether nodes 2k and 2k + 1 are the children of node k, and rounding hides nothing."""
        if self.above is None or len(summary.unit) != 2 * len(self.above[1].unit):
            return False
        above = self.above[1]
        H = above.value[:, 2].sum()
        return self.least_h > LEAST_H * H and summary.unit.min() > LEAST_UNIT * above.unit.max()

    def _by_subtraction(self, entries: Entries, summary: Summary) -> Matrix:
        """Add up only the lighter of two siblings. The other has the rest of the parent's sums."""
        assert self.above is not None
        parents, is_light = self.above[0], np.empty(len(summary.unit), bool)
        is_light[::2] = summary.weight[::2] < summary.weight[1::2]
        is_light[1::2] = ~is_light[::2]
        some = pick(is_light, entries.node).nonzero()[0]
        row = some if len(entries.row) == len(self.g_and_h) else pick(entries.row, some)
        siblings = self._histograms(row, pick(entries.node, some) >> 1, len(parents))
        sums = siblings.repeat(2, axis=0)
        sums[~is_light] = parents - siblings
        return sums


def root_cells(table: RankedTable, attributes: Indices) -> Indices:
    """Where each sample (column) falls in the attributes' (rows') histograms, laid end to end."""
    return table.rank[attributes] + table.width * np.arange(len(attributes))[:, None]


def of_rows(values: Matrix, row: Indices) -> Matrix:
    """values[..., row]. The rows stay in rising order, so all of them need no gathering."""
    return values if len(row) == values.shape[-1] else values.take(row, axis=-1, mode="wrap")


def node_sums(pairs: Vector, entries: Entries, n_nodes: int) -> tuple[Vector, Vector]:
    """The total in each node of two `paired` numbers that each row has."""
    pairs, m = of_rows(pairs, entries.row), len(entries.row)
    if n_nodes == 1:
        sums = np.add.reduce(pairs, keepdims=True)
    elif m < FEWEST_FOR_LANES:
        np.add.at(sums := np.zeros(n_nodes, complex), entries.node, pairs)
    else:  # with four totals for each node, an addition need not wait for the one before
        cell = np.tile(np.arange(256) % 4 * n_nodes, m // 256 + 1)[:m]
        cell += entries.node
        np.add.at(sums := np.zeros(4 * n_nodes, complex), cell, pairs)
        sums = sums.reshape(4, n_nodes).sum(axis=0)
    return sums.real, sums.imag
