"""Explaining a depth-first search: its tree, with the reason for each cut."""

import math
from typing import Any

from cpsolve.commands import options, subcommands
from cpsolve.commands.options import Args
from cpsolve.errors import TimeLimitError
from cpsolve.statuses import SolveStatus
from cpsolve.study.tree import outline, picture
from cpsolve.study.tree.record import MOST_KEPT, Tree
from cpsolve.terminal import exits
from cpsolve.terminal.console import Console
from cpsolve.text import files

SECONDS = 10  # these searches may never end, so they need a limit
SHARE_IF_ALL_IS_SHOWN = 0.3  # of that time, since to print a node takes twice as long as to find it

# What the marked path leads to, for each status.
PATH_TO = frozendict(
    {SolveStatus.SOLVED: "the answer", SolveStatus.UNKNOWN: "the node at which time ran out"}
)


def main(args: Args, console: Console) -> int:
    search = options.search(args.problem.search, args, SECONDS)
    puzzles = subcommands.read_for_target(
        args, console, args.svg, files.PICTURE, "--svg draws one tree"
    )

    depth = args.depth if args.depth is not None else math.inf if args.full else 0
    code = exits.OK
    for number, puzzle in enumerate(puzzles, 1):
        tree = Tree(search.report, depth)
        console.watch(search.report.status)
        status, ending = _record(tree, search, puzzle, number, args)
        code = max(code, exits.OF_STATUS[status])
        if number > 1:
            console.result("")
        _show(tree, status, ending, args, console)
    return code


def _record(
    tree: Tree, search: Any, puzzle: Any, number: int, args: Args
) -> tuple[SolveStatus, str]:
    """Run the search into the tree, and return its status and a text that says how it ended."""
    search.tree = tree
    search.clock.restart()
    search.report.begin("")
    share = 1 if tree.depth == 0 else SHARE_IF_ALL_IS_SHOWN
    try:
        with search.clock.limited_to(share * search.clock.seconds_left):
            answer = args.problem.answer(puzzle, number, search)
    except TimeLimitError as error:
        tree.finish(out_of_time=True)
        return (
            SolveStatus.UNKNOWN,
            f"The search did not finish, so this is only a part of it ({error}).",
        )
    tree.finish(out_of_time=False)
    if tree.root.answers:
        return SolveStatus.SOLVED, f"The answer:\n{answer.rstrip()}"
    reason = args.problem.why_no_model(puzzle)
    return SolveStatus.INFEASIBLE, "The search finds no answer" + (
        f" ({reason})." if reason else "."
    )


def _show(tree: Tree, status: SolveStatus, ending: str, args: Args, console: Console) -> None:
    """Print the outline, the totals and the ending, and draw the tree if asked."""
    if not tree.legend:  # the puzzle's lengths already show that no search is needed
        console.result(ending)
        return
    wants_more = args.full or args.depth is not None
    rows = outline.outline(tree, None if wants_more else outline.OUTLINE_ROWS)
    title = f"Method: {args.method}"
    legend = [title, *tree.legend.splitlines()]
    if status in PATH_TO:
        legend.append(f"> marks the path to {PATH_TO[status]}.")
    sections = [legend, outline.as_text(rows), outline.totals(tree, wants_more), [ending]]
    console.result("\n\n".join("\n".join(section) for section in sections))
    if tree.ran_out_of_room:
        console.note(f"Only {MOST_KEPT:,} nodes are kept, so the later subtrees are folded.")
    if args.svg:
        key = "A box's area is its number of nodes. Red is a cut."
        if status in PATH_TO:
            key += f" Bold green is the path to {PATH_TO[status]}."
        drawn = picture.draw(title, f"{tree.legend}\n{key}", tree.root)
        files.write_whole(args.svg, drawn)
