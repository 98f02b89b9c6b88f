"""Judge whether SMO will finish by itself, or whether Newton's method is worth its price."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ch06.dual import Dual

SETTLED = 0.4  # new support vectors for each step: while SMO finds more, it is doing well
SLOW_END = 2  # SMO's last steps are its slowest, so we add this to the logarithm of the gap


@dataclass
class Pace:
    """How a dual, or the average one in a stack, stood at the last look."""

    dual: Dual
    step_time: float  # of an SMO step, in the units of `newton_time`
    n_steps: int = 0
    n_support: int = 0
    log_gap: float = np.inf

    def dawdles(self, n_steps: int, gap: Any) -> bool:
        """Whether few new support vectors appear, and yet the gap, in tols, closes slowly."""
        n_problems, elapsed = gap.size, n_steps - self.n_steps
        n_support = int(np.count_nonzero(self.dual.c != 0))
        log_gap = np.log(np.maximum(gap, 1)).sum() / n_problems
        gained, closed = (n_support - self.n_support) / n_problems, self.log_gap - log_gap
        self.n_steps, self.n_support, self.log_gap = n_steps, n_support, log_gap
        if gained >= SETTLED * elapsed:
            return False
        price = newton_time(n_problems, len(self.dual.free) / n_problems) / self.step_time
        return n_steps > price / 2 and price * closed / elapsed < log_gap + SLOW_END


def newton_time(n_problems: int, n_free: float) -> float:
    """Roughly how many microseconds newton.py takes. Only the ratio to an SMO step matters."""
    return 500 + n_problems * (150 + n_free**2 / 25 + n_free**3 / 10_000)
