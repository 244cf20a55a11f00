"""Smallest magic squares and digit puzzle repair, proved with OR-Tools CP-SAT.

The public API is what this module, `cpsolve.magic` and `cpsolve.digit` list in `__all__`.
"""

lazy from ortools.sat.python.cp_model import CpModel

from cpsolve.errors import InputError, SolverError, TimeLimitError
lazy from cpsolve import digit, magic
lazy from cpsolve.study.why import explained

__all__ = ["InputError", "SolverError", "TimeLimitError", "digit", "explain", "magic"]


def explain(
    model: CpModel | tuple[CpModel, object],
    *,
    full: bool = False,
    why: bool = False,
    steps: bool = False,
    time_limit: float | None = None,
) -> str:
    """Return any CP-SAT model, or the pair that `build_model` returns, in ordinary notation.

    Long sums and groups are abridged unless `full`.
    With `why`, it is what propagation leaves or what conflicts, found within `time_limit` seconds.
    With `steps`, the propagation is also shown one constraint at a time.
    """
    return explained(model, full, why, steps, time_limit)
