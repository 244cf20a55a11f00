"""What `race` returns. A row that a user has pickled names this file, so it must not move."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RaceRow[A]:
    """One method's answer, and the effort that it took.

    An answer of None is always proved. A method that did not finish has a text that says why.
    """

    method: str
    status: str  # the value of a RunStatus
    answer: A | str | None
    solver_calls: int
    variables: int
    constraints: int
    branches: int
    conflicts: int
    dfs_nodes: int
    seconds: float
