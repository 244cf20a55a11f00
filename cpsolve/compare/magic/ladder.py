"""Advice for a slow program: the first check on the ladder of searches that would be enough."""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain

from cpsolve.errors import TimeLimitError
from cpsolve.magic.dfs.ladder import MOST_CELLS_FOR_ROWS, TreeSizes
from cpsolve.magic.puzzle import Grid, Puzzle, make_puzzle
from cpsolve.magic.solving.search import Search
from cpsolve.text.phrases import counted
from cpsolve.text.shell import example

# The judge accepts a search that checks each row. This is what that takes on 1..16, in about a
# seventh of the judge's time limit, if it is written in C++.
NODES_BY_ROWS = 7_279_527
PYTHON_SLOWDOWN = 40
DFS_SECONDS = 1
PLENTY = 20  # a search that is this many times under the budget is not what took the time
# `rows` takes 110,213 nodes on these, and `brute` 419,462,558,501. To pass shows a check of rows.
EASY_ONLY_BY_ROWS = [1, 2, 35, 50, 51, 56, 71, 96, 102, 103, 106, 112, 174, 182, 189, 238]


def is_easy_by_rows(puzzles: Sequence[Puzzle]) -> bool:
    """Tell whether a search that checks each row takes no longer on this input than on 1..16."""
    (puzzle,) = puzzles
    return puzzle.order < 4 or _nodes(puzzle, NODES_BY_ROWS) is not None


def advice(
    puzzles: Sequence[Puzzle], is_python: bool, passes: Callable[[Sequence[Puzzle]], bool]
) -> list[str]:
    """Name the first check that would be enough, of those that the program may lack."""
    (puzzle,) = puzzles
    given = " ".join(map(str, [puzzle.order, *puzzle.numbers]))

    def with_command(text: str, view: str) -> list[str]:
        command = example(f"echo '{given}' | {{}} explain magic {view}")
        return [f"{text} To see it:", command]

    budget = NODES_BY_ROWS // PYTHON_SLOWDOWN if is_python else NODES_BY_ROWS
    checks_rows = puzzle.order <= 4 and passes([make_puzzle(EASY_ONLY_BY_ROWS)])
    if nodes := _nodes(puzzle, budget // PLENTY, checks_rows):
        search_like_it = "only the rows" if checks_rows else "nothing until the end"
        takes = f"A search that checks {search_like_it} takes just {counted(nodes, 'node')} here"
        return [f"{takes}, so look for a loop that never ends, or other slow work."]
    if not checks_rows and (nodes := _nodes(puzzle, budget)):
        check = "A search that checks each row's sum as soon as the row is full"
        is_brief = nodes <= NODES_BY_ROWS // PYTHON_SLOWDOWN  # the tree is drawn by running it
        view = "--method rows" if is_brief else "--html search.html"
        return with_command(f"{check}, `rows`, takes {nodes:,} nodes here.", view)
    search = Search("dfs", DFS_SECONDS)
    try:
        search.smallest(puzzle)
    except TimeLimitError:
        return with_command(
            "Even `dfs` is too slow here; it takes a model and a solver.", "--method auto"
        )
    check = "A search that checks every line, and stops when one cannot reach the sum"
    nodes = search.report.stats.dfs_nodes
    return with_command(f"{check}, `dfs`, takes {nodes:,} nodes here.", "--method dfs")


def _nodes(puzzle: Puzzle, most: int, checks_rows: bool = True) -> int | None:
    """Return the nodes that `rows` or `brute` takes, or None if they are more than `most`."""
    if len(puzzle.open_cells) > MOST_CELLS_FOR_ROWS:
        return None
    square = Search("dfs").smallest(puzzle)
    answer: Grid | None = tuple(chain(*square.rows)) if square else None
    nodes = 0
    for nodes in accumulate(TreeSizes(puzzle, checks_rows).until(answer)):
        if nodes > most:
            return None
    return nodes
