"""A tree as flat arrays with one element per node, and how rows travel down it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from common.arrays import Indices, Matrix, Vector, row_blocks

THRESHOLD, MULTIWAY, EQUALS = range(3)  # a ≤ t or not; one branch per value; a = t or not
SHARED = -1  # a row with a gap takes every branch
CACHED = 2**14  # (tree, row) pairs sent down at a time: few enough to stay in the cache


def pick(values: Vector, positions: Indices) -> Vector:
    """values[positions]. For many positions, a `take` that checks no bounds is twice as quick."""
    return values[positions] if len(positions) < 300 else values.take(positions, mode="wrap")


class Entries(NamedTuple):
    """Which rows are in which nodes, with what weight. A row with gaps can be in several."""

    row: Indices
    node: Indices
    weight: Vector

    @classmethod
    def at_roots(cls, weight: Matrix) -> "Entries":
        """One root for each row of `weight` (or one for a vector). Weight 0 leaves a sample out."""
        m = weight.shape[-1]
        cell = (weight != 0).ravel().nonzero()[0]  # several times quicker than along two axes
        if weight.ndim == 1:
            return cls(cell, np.zeros(len(cell), np.intp), weight[cell].astype(float, copy=False))
        node = cell // m
        return cls(cell - node * m, node, weight.take(cell).astype(float, copy=False))

    def take(self, positions: Indices) -> "Entries":
        return Entries(self.row[positions], self.node[positions], self.weight[positions])

    def within(self, kept: Vector) -> "Entries":
        """The entries of the kept nodes (a mask), which are renumbered 0, 1, …"""
        inside = kept[self.node].nonzero()[0]
        nodes, number = kept.nonzero()[0], np.empty(len(kept), np.intp)
        number[nodes] = np.arange(len(nodes))
        return Entries(self.row[inside], number[self.node[inside]], self.weight[inside])


@dataclass
class Splits:
    """The question that each node asks. A leaf has no children."""

    attribute: Indices
    threshold: Vector
    n_children: Indices
    gain: Vector
    kind: Indices | None = None  # None: every test is a THRESHOLD
    gap_branch: Indices | None = None  # None: every gap is SHARED
    direction: Matrix | None = None  # with these weights w, the test is on wᵀx (§4.5)
    next_key: Indices | None = None  # of the value above the threshold, until that is centred

    @classmethod
    def gathered(cls, parts: list["Splits"], nodes: Indices, n: int) -> "Splits":
        """The splits of n nodes: `parts`, end to end, for `nodes`, and leaves for the others."""
        if not parts:
            return cls(np.zeros(n, np.intp), np.zeros(n), np.zeros(n, np.intp), np.zeros(n))
        fields = {}
        for name, first in vars(parts[0]).items():
            if first is not None:
                fields[name] = np.zeros((n, *first.shape[1:]), first.dtype)
                fields[name][nodes] = np.concatenate([getattr(part, name) for part in parts])
        return cls(**fields)

    @property
    def inner(self) -> Indices:
        """The nodes that are not leaves."""
        return self.n_children.nonzero()[0]

    @property
    def parent(self) -> Indices:
        """The node that each child belongs to."""
        return np.arange(len(self.n_children)).repeat(self.n_children)

    def take(self, nodes: Indices) -> "Splits":
        return Splits(**{name: a[nodes] for name, a in vars(self).items() if a is not None})

    def tested(self, X: Matrix, row: Indices, node: Indices) -> Vector:
        """The number that each node looks at in its row."""
        if self.direction is not None:
            return np.einsum("ij,ij->i", X[row], self.direction[node])
        if len(row) > 150 and X.flags.c_contiguous:  # for many rows, one index is quicker than two
            return pick(X.ravel(), row * X.shape[1] + pick(self.attribute, node))
        if len(row) > 150 and X.flags.f_contiguous:
            return pick(X.T.ravel(), pick(self.attribute * len(X), node) + row)
        return X[row, self.attribute[node]]

    def branch(self, x: Vector, node: Indices) -> Indices:
        """The branch that each value takes. For a gap, this holds only where it is not SHARED."""
        threshold = pick(self.threshold, node)
        branch = x > threshold
        if self.kind is not None:
            kind = pick(self.kind, node)
            branch |= (kind == EQUALS) & (x < threshold)
            branch = np.where(kind == MULTIWAY, np.fmax(x, 0), branch).astype(np.intp)
        if self.gap_branch is not None:
            branch = branch | (np.isnan(x) & (pick(self.gap_branch, node) == 1))
        return branch


def send_down(
    entries: Entries,
    X: Matrix,
    splits: Splits,
    first_child: Indices,
    share: Vector | None = None,
    has_gaps: bool = True,
) -> Entries:
    """Move entries to the children; those in leaves drop out.

    A row with a gap goes to every child with the child's `share` of its weight (§4.4.2). In
    training, that is the share among the rows whose value is known.
    """
    if len(splits.inner) < len(first_child):
        entries = entries.take(splits.n_children[entries.node].nonzero()[0])
    row, node, weight = entries
    x = splits.tested(X, row, node)
    child = pick(first_child, node)
    child += splits.branch(x, node)
    if not has_gaps:
        return Entries(row, child, weight)
    gap = np.isnan(x)
    if splits.gap_branch is not None:
        gap &= splits.gap_branch[node] == SHARED
    if not np.count_nonzero(gap):
        return Entries(row, child, weight)
    known = Entries(row, child, weight).take(~gap)
    if share is None:
        parent = splits.parent
        share = np.bincount(known.node, known.weight, len(parent))
        share = share / np.maximum(np.bincount(parent, share), 1e-300)[parent]  # (4.11)
    lost = entries.take(gap)
    copies = splits.n_children[lost.node]
    lost = lost.take(np.repeat(np.arange(len(copies)), copies))
    child = first_child[lost.node] + count_within(copies)
    shared = Entries(lost.row, child, lost.weight * share[child])  # wₓ becomes r̃ᵥ·wₓ
    shared = shared.take(shared.weight > 0)
    return Entries(*map(np.concatenate, zip(known, shared, strict=True)))


def count_within(lengths: Indices) -> Indices:
    """0, 1, … up to each length in turn: (2, 3) gives 0, 1, 0, 1, 2."""
    return np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)


@dataclass
class Tree:
    """One tree, or many: the roots are the first nodes. Siblings stand side by side.

    A leaf is its own `first_child` and has an infinite threshold, so a row in it stays there.
    """

    splits: Splits
    first_child: Indices
    parent: Indices  # -1 for a root
    depth: Indices
    value: Matrix
    weight: Vector
    n_roots: int = 1

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def is_leaf(self) -> Vector:
        return self.splits.n_children == 0

    @cached_property
    def share(self) -> Vector:
        """Each node's part of its parent's weight, which equals r̃ᵥ of (4.11)."""
        return np.where(self.parent < 0, 1, self.weight / self.weight[self.parent.clip(0)])

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.splits.n_children[node])

    def preorder(self, max_depth: float = np.inf) -> Iterator[int]:
        """The nodes of the first tree, each followed by its descendants."""
        stack = [0]
        while stack:
            yield (node := stack.pop())
            if self.depth[node] < max_depth:
                stack.extend(reversed(self.children(node)))

    def visits(self, X: Matrix, weight: Vector | None = None) -> Iterator[Entries]:
        """Where the rows are, depth by depth."""
        weight = np.ones(len(X)) if weight is None else weight
        entries = Entries.at_roots(np.tile(weight, (self.n_roots, 1)))
        while len(entries.row):
            yield entries
            entries = send_down(entries, X, self.splits, self.first_child, self.share)

    def divides(self, X: Matrix) -> bool:
        """Whether a gap in X may send a row down several branches."""
        learned = self.splits.gap_branch is not None and self.splits.gap_branch.min() != SHARED
        return not learned and bool(np.isnan(X).any())

    def leaves(self, X: Matrix) -> Indices:
        """The leaf of each row in each tree, shaped (trees, rows). No row may be divided."""
        X, found = np.ascontiguousarray(X), np.empty((self.n_roots, len(X)), dtype=np.intp)
        for rows in row_blocks(len(X), 1, CACHED):
            row = np.arange(rows.start, rows.stop)
            for roots in row_blocks(self.n_roots, len(row), CACHED):
                root = np.arange(roots.start, roots.stop)
                pairs = row[None].repeat(len(root), axis=0).ravel(), root.repeat(len(row))
                found[roots, rows] = self._descend(X, *pairs).reshape(-1, len(row))
        return found

    def _descend(self, X: Matrix, row: Indices, node: Indices) -> Indices:
        """A few idle steps cost less than sorting out, after each one, the rows that arrived."""
        splits, found, place = self.splits, node, np.arange(len(node))
        while len(place):
            for _ in range(min(self.height, 4)):
                x = splits.tested(X, row, node)
                node = pick(self.first_child, node) + splits.branch(x, node)
            if self.height <= 4:
                return node
            found[place] = node
            going = (pick(splits.n_children, node) > 0).nonzero()[0]
            place, row, node = pick(place, going), pick(row, going), pick(node, going)
        return found

    @cached_property
    def height(self) -> int:
        return int(self.depth.max())

    def predict(self, X: Matrix) -> Matrix:
        """Each tree's value for each row, shaped (trees, rows, outputs). Gaps blend leaves."""
        if not self.divides(X):
            return self.value.take(self.leaves(X), axis=0)
        blend = np.zeros((self.n_roots, len(X), self.value.shape[1]))
        is_leaf, root = self.is_leaf, self.root
        for block in row_blocks(len(X), self.n_roots, 2**11):  # a row can reach many leaves
            for entries in self.visits(X[block]):
                row, node, weight = entries.take(is_leaf[entries.node])
                np.add.at(blend[:, block], (root[node], row), weight[:, None] * self.value[node])
        return blend

    @cached_property
    def root(self) -> Indices:
        """The tree that each node belongs to."""
        above = np.where(self.parent < 0, np.arange(len(self)), self.parent)
        while above.max() >= self.n_roots:
            above = above[above]
        return above

    def importances(self, n_attributes: int) -> Vector:
        """The fall in cost that each attribute brings, summed over all nodes."""
        inner = ~self.is_leaf
        fall = self.splits.gain[inner].clip(0) * self.weight[inner]
        return np.bincount(self.splits.attribute[inner], fall, n_attributes).astype(float)

    def cut(self, leaves: Vector, kept: Vector) -> "Tree":
        """A tree of the `kept` nodes, in which `leaves` ask no question. Both are masks."""
        number, leaves = kept.cumsum() - 1, leaves[kept]
        splits = self.splits.take(kept)
        splits.n_children[leaves] = 0
        parent = np.where(self.parent < 0, -1, number[self.parent])[kept]
        return replace(
            self,
            splits=splits,
            first_child=close_leaves(splits, number[self.first_child[kept]]),
            parent=parent,
            depth=self.depth[kept],
            value=self.value[kept],
            weight=self.weight[kept],
        )


def close_leaves(splits: Splits, first_child: Indices) -> Indices:
    """Give each leaf a test that leads back to itself, and return the amended `first_child`."""
    leaf = splits.n_children == 0
    splits.threshold[leaf], splits.gain[leaf] = np.inf, 0
    if splits.kind is not None:
        splits.kind[leaf] = THRESHOLD
    if splits.gap_branch is not None:
        splits.gap_branch[leaf] = 0
    return np.where(leaf, np.arange(len(leaf)), first_child)
