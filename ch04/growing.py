"""The tree builder of Fig 4.2, with a queue in place of recursion (exercises 4.7 and 4.8)."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ch04.criteria import Summary
from ch04.nodes import Entries, Splits, Tree, close_leaves, send_down
from ch04.splitting import Splitter
from common.arrays import TIE, Indices, Vector

MAX_NODES = MAX_ENTRIES = 20_000_000


@dataclass(frozen=True)
class Limits:
    max_depth: int | None = None
    min_samples_split: int = 2
    min_gain: float = 0  # the book splits even for no gain, and so can learn XOR
    max_nodes: int | None = None
    depth_first: bool = False


def growth_steps(
    splitter: Splitter, roots: "Batch", limits: Limits, judge: "Judge | None" = None
) -> Iterator["Step"]:
    """Split the waiting nodes until none is left. Breadth-first, a whole level goes at once."""
    queue, n_nodes = deque([roots]), len(roots.ids)
    while queue:
        batch = queue.pop() if limits.depth_first else queue.popleft()
        if limits.max_depth is not None and batch.depth >= limits.max_depth:
            continue
        batch = batch.only(may_split(batch, splitter, limits))
        if len(batch.ids) == 0:
            continue
        splits = splitter.best(batch.entries, batch.summary, batch.root)  # (4.2), (4.3) or (4.6)
        least = limits.min_gain / batch.summary.unit if limits.min_gain else 0
        splits.n_children[splits.gain < least - TIE] = 0
        splits.gain *= batch.summary.unit
        if judge and len(splits.inner):  # pre-pruning
            trial = divide(batch, splitter.centre(splits), splitter, n_nodes)
            splits.n_children[~judge.approves(batch, trial)] = 0
        if limits.max_nodes is not None:
            keep_within(splits, limits.max_nodes - n_nodes)
        if len(splits.inner) == 0:
            continue
        step = divide(batch, splits, splitter, n_nodes)  # Fig 4.2: a branch for each value
        if judge:
            judge.follow(batch, step)
        n_nodes += len(step.children.ids)
        queue.extend(step.children.one_by_one()[::-1] if limits.depth_first else [step.children])
        yield step


def may_split(batch: "Batch", splitter: Splitter, limits: Limits) -> Vector:
    """The stopping rules that look at a node's rows, but not at the attributes."""
    allowed = batch.summary.mixed  # Fig 4.2: one class makes a leaf
    if limits.min_samples_split > 2:
        size = np.bincount(batch.entries.node, splitter.sizes(batch.entries), len(allowed))
        return allowed & (size >= limits.min_samples_split - 1e-6)
    return allowed


def keep_within(splits: Splits, room: int) -> None:
    """From left to right, cancel each split whose children would not all fit."""
    if splits.n_children.sum() > room:
        for node, n_children in enumerate(splits.n_children.tolist()):
            splits.n_children[node] = n_children if n_children <= room else 0
            room -= splits.n_children[node]


def divide(batch: "Batch", splits: Splits, splitter: Splitter, first_id: int) -> "Step":
    """Make the children, hand them their rows, and give each its answer as a leaf."""
    ends = np.add.accumulate(splits.n_children)
    first_child, n_born = ends - splits.n_children, int(ends[-1])
    if first_id + n_born > MAX_NODES:
        raise ValueError(
            f"The tree would pass the limit of {MAX_NODES:,} nodes. Drop discrete columns with "
            "very many values, or set max_depth or branching='binary'."
        )
    table = splitter.table
    entries = send_down(batch.entries, table.X, splits, first_child, has_gaps=table.has_gaps)
    if table.has_gaps and len(entries.row) > max(MAX_ENTRIES, len(batch.entries.row)):
        raise ValueError(
            f"Rows with gaps have been shared out into over {MAX_ENTRIES:,} parts, which is the "
            "limit. Set max_depth, min_samples_leaf or gaps='learn'."
        )
    summary = splitter.criterion.summarise(entries, n_born)
    if splits.kind is not None:
        empty = summary.weight == 0
        summary.value[empty] = batch.summary.value[splits.parent[empty]]  # Fig 4.2: as its parent
    ids, root = np.arange(first_id, first_id + n_born), batch.root.repeat(splits.n_children)
    return Step(batch.ids, splits, first_child, Batch(ids, root, batch.depth + 1, entries, summary))


class Batch(NamedTuple):
    """Nodes of one depth that wait to be split. `entries` numbers them 0, 1, …"""

    ids: Indices
    root: Indices
    depth: int
    entries: Entries
    summary: Summary

    def only(self, kept: Vector) -> "Batch":
        nodes = kept.nonzero()[0]
        if len(nodes) == len(kept):
            return self
        entries, summary = self.entries.within(kept), self.summary.take(nodes)
        return Batch(self.ids[nodes], self.root[nodes], self.depth, entries, summary)

    def one_by_one(self) -> list["Batch"]:
        return [self.only(self.ids == node) for node in self.ids[self.summary.mixed]]


class Step(NamedTuple):
    """The nodes `ids` were split. `first_child` is a position among the `children`."""

    ids: Indices
    splits: Splits
    first_child: Indices
    children: Batch


class Judge(Protocol):
    """Has a say in every split before it is made."""

    def approves(self, batch: Batch, trial: Step) -> Vector: ...

    def follow(self, batch: Batch, step: Step) -> None: ...


def root_batch(splitter: Splitter, weight: Vector) -> Batch:
    """One root for a vector of sample weights, or one for each row of a matrix of them."""
    entries, ids = Entries.at_roots(weight), np.arange(len(weight) if weight.ndim == 2 else 1)
    return Batch(ids, ids, 0, entries, splitter.criterion.summarise(entries, len(ids)))


def grow(
    splitter: Splitter,
    weight: Vector,
    limits: Limits,
    judge: Judge | None = None,
    reached: Indices | None = None,
) -> Tree:
    """Grow one tree, or one for each row of `weight`, and gather the steps into flat arrays.

    Each time a row moves down, its new node is noted in `reached`. No row may then be shared out.
    """
    roots = root_batch(splitter, weight)
    summaries, depths, asked, questions = [roots.summary], [0], [roots.ids[:0]], []
    for step in growth_steps(splitter, roots, limits, judge):
        summaries.append(step.children.summary)
        depths.append(step.children.depth)
        asked.append(step.ids)
        questions.append(step.splits)
        if reached is not None:
            row, node, _ = step.children.entries
            reached[row if len(row) < len(reached) else slice(None)] = step.children.ids[0] + node
    value = np.ascontiguousarray(np.concatenate([summary.value for summary in summaries]))
    total = np.concatenate([summary.weight for summary in summaries])
    depth = np.array(depths).repeat([len(summary.weight) for summary in summaries])
    nodes, n_roots = np.concatenate(asked), len(roots.ids)
    splits = splitter.centre(Splits.gathered(questions, nodes, len(total)))
    n_children = splits.n_children[nodes]  # children were numbered in the order of their birth
    parent, first_child = np.empty(len(total), np.intp), np.zeros(len(total), np.intp)
    parent[:n_roots], parent[n_roots:] = -1, nodes.repeat(n_children)
    first_child[nodes] = n_roots + np.add.accumulate(n_children) - n_children
    return Tree(splits, close_leaves(splits, first_child), parent, depth, value, total, n_roots)
