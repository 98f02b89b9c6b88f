"""The one dual problem behind classification (6.40) and regression (6.51):

    maximise  Σ yᵢcᵢ − ε Σ |cᵢ| − ½ ΣΣ cᵢcⱼ κ(xᵢ, xⱼ)   with  Σ cᵢ = 0  and  lowᵢ ≤ cᵢ ≤ highᵢ.

Classification has cᵢ = αᵢyᵢ and ε = 0, in the box [0, C] for yᵢ = +1 and [−C, 0] for yᵢ = −1.
Regression has cᵢ = α̂ᵢ − αᵢ in [−C, C]. Both predict f(x) = Σ cᵢ κ(x, xᵢ) + b.
"""

from dataclasses import dataclass
from math import inf
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from scipy.linalg.blas import daxpy

from common.arrays import Indices, Matrix, Vector

Rows: TypeAlias = Indices | slice | tuple[Indices, Indices]
SNAP = 1 - 1e-10  # a move that uses this share of its room has arrived: rounding leaves no crumbs


@dataclass
class Dual:
    """A feasible point of the problem, which the solver changes in place.

    The dual's slope in cᵢ is residualᵢ ∓ ε. If cᵢ may still rise, the KKT conditions (6.41), (6.52)
    ask b to be at least the slope upwards: a floor. If it may fall, they give a ceiling.
    """

    c: Vector
    residual: Vector  # yᵢ − Σⱼ cⱼ κ(xᵢ, xⱼ): the b that would make f(xᵢ) = yᵢ
    low: Vector
    high: Vector
    floor_shift: Vector  # ∓ε, or −∞ where cᵢ cannot rise
    ceiling_shift: Vector  # ∓ε, or ∞ where cᵢ cannot fall
    epsilon: float = 0.0

    # What smo.py and newton.py call. Python's own numbers are several times quicker than NumPy's.
    argmax: ClassVar[Any] = staticmethod(np.ndarray.argmax)
    entry: ClassVar[Any] = staticmethod(np.ndarray.item)
    least: ClassVar[Any] = staticmethod(min)
    all: ClassVar[Any] = staticmethod(bool)
    any: ClassVar[Any] = staticmethod(bool)

    @classmethod
    def at_zero(cls, y: Vector, low: Vector, high: Vector, epsilon: float) -> Self:
        """The problem at its start, c = 0."""
        shifts = np.where(high, -epsilon, -inf), np.where(low, epsilon, inf)
        return cls(np.zeros(y.shape), y.copy(), low, high, *shifts, epsilon)

    @classmethod
    def of_classes(cls, y: Vector, C: Vector) -> Self:
        """The start for labels y = ±1, with 0 ≤ αᵢ ≤ Cᵢ (6.40)."""
        end = y * C
        return cls.at_zero(y, np.minimum(end, 0), np.maximum(end, 0), 0.0)

    @property
    def arrays(self) -> tuple[Vector, ...]:
        return self.c, self.residual, self.low, self.high, self.floor_shift, self.ceiling_shift

    def part(self, rows: Rows) -> Self:
        """The problem in these rows alone, with the other coefficients held fixed."""
        c, residual, low, high, *shifts = (array[rows] for array in self.arrays)
        return type(self)(c, residual, low, high, shifts[0], shifts[1], self.epsilon)

    def mirrored(self) -> "Dual":
        """The same point with every yᵢ negated."""
        shifts = -self.ceiling_shift, -self.floor_shift
        return Dual(0 - self.c, -self.residual, -self.high, -self.low, *shifts, self.epsilon)

    def set(self, rows: Rows, c: Vector) -> None:
        """Give many coefficients new values. The caller updates the residuals."""
        self.c[rows] = c
        upwards = np.where(c < 0, self.epsilon, -self.epsilon) if self.epsilon else 0.0
        downwards = np.where(c > 0, -self.epsilon, self.epsilon) if self.epsilon else 0.0
        self.floor_shift[rows] = np.where(c < self.high[rows], upwards, -inf)
        self.ceiling_shift[rows] = np.where(c > self.low[rows], downwards, inf)

    def feasible(self, c: Vector) -> Vector:
        """Other coefficients, put into the box and made to keep the present sum (6.10).

        The heavier side gives up the difference, its free coefficients first.
        """
        c = np.minimum(np.maximum(c, self.low), self.high)
        excess = c.sum() - self.c.sum()
        if abs(excess) <= 1e-14 * np.abs(c).sum():
            return c
        heavy = np.flatnonzero(c * excess > 0)
        heavy = heavy[((c == self.low) | (c == self.high))[heavy].argsort(kind="stable")]
        size = np.abs(c[heavy])
        if size.sum() < abs(excess):
            return self.c.copy()
        c[heavy] -= np.sign(excess) * (abs(excess) - (size.cumsum() - size)).clip(0, size)
        return c

    def try_point(self, c: Vector, K: Matrix) -> Any:
        """Move to other coefficients, made feasible, if the dual gains. Return the gain."""
        c = self.feasible(c)
        change = c - self.c
        effect = (K @ change[..., None])[..., 0]
        gain = np.vecdot(change, self.residual - effect / 2)
        if self.epsilon:
            gain -= self.epsilon * (abs(c) - abs(self.c)).sum(axis=-1)
        if not self.all(better := gain > 0):
            c, effect = np.where(better[..., None], [c, effect], [self.c, np.zeros(c.shape)])
        self.residual -= effect
        self.set(slice(None), c)
        return gain

    def room_above(self, i: int) -> float:
        """How far cᵢ can rise: to the top of its box, or to 0, where |cᵢ| has a corner."""
        c = self.c.item(i)
        return -c if c < 0 else self.high.item(i) - c

    def room_below(self, j: int) -> float:
        c = self.c.item(j)
        return c if c > 0 else c - self.low.item(j)

    def move(self, i: int, step: float, room: float) -> float:
        """Add a step to one coefficient, and return its new value."""
        c, low, high, epsilon = self.c.item(i), self.low.item(i), self.high.item(i), self.epsilon
        if abs(step) <= SNAP * room:
            c += step
        else:
            c = 0.0 if c * step < 0 else high if step > 0 else low
        self.c[i] = c
        self.floor_shift[i] = -inf if c >= high else epsilon if c < 0 else -epsilon
        self.ceiling_shift[i] = inf if c <= low else -epsilon if c > 0 else epsilon
        return c

    def update_residual(self, step: float, K_i: Vector, K_j: Vector) -> None:
        """residual −= step · (Kᵢ − Kⱼ), without temporary arrays."""
        daxpy(K_i, self.residual, len(K_i), -step)
        daxpy(K_j, self.residual, len(K_j), step)

    @property
    def floors(self) -> Vector:
        return self.residual + self.floor_shift

    @property
    def ceilings(self) -> Vector:
        return self.residual + self.ceiling_shift

    @property
    def free(self) -> Indices:
        """The rows with 0 < α < C. Their floor is their ceiling, so each fixes b (6.17)."""
        return ((self.floor_shift == self.ceiling_shift) & (self.c != 0)).nonzero()[0]

    def objective(self, y: Vector) -> float:
        return float(self.c @ (y + self.residual) / 2 - self.epsilon * np.abs(self.c).sum())

    def gap(self) -> Any:
        """The highest floor minus the lowest ceiling: at most 0 at the optimum."""
        return self.floors.max(-1) - self.ceilings.min(-1)

    def bias(self) -> float:
        """The mean over the free rows. With none, any b between the bounds is optimal."""
        if len(free := self.free):
            return float(self.floors[free].sum()) / len(free)  # (6.18), (6.54)
        return float(self.floors.max() + self.ceilings.min()) / 2
