"""A recorded search as text: an outline of its tree, and a table of its totals by depth."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from cpsolve.study.tree.record import MOST_SIBLINGS, Branch, Tree
from cpsolve.text import table
from cpsolve.text.phrases import counted

# With the legend and the answer, these two make about 60 lines of text.
OUTLINE_ROWS = 36
TABLE_ROWS = 17
SPARE_ROWS = 6  # a few more are better than a gap in the path
DEEPEST_INDENT = 26  # levels; a square of order 20 has 400, which no screen is wide enough for


class Row(NamedTuple):
    """One row of an outline."""

    guides: str  # the strokes at its left, one character for each level, such as "│ ├"
    label: str
    note: str
    is_cut: bool = False
    is_on_path: bool = False


def outline(tree: Tree, most_rows: int | None) -> list[Row]:
    """Return the tree's rows. Siblings are folded into one row as far as it takes to fit."""
    if most_rows is None:
        return list(_rows(tree.root, "", MOST_SIBLINGS, tree.answer_name))
    for apart in reversed(range(MOST_SIBLINGS + 1)):
        rows = list(_rows(tree.root, "", apart, tree.answer_name))
        if len(rows) <= most_rows:
            break
    if len(rows) > most_rows + SPARE_ROWS:
        half = (most_rows + SPARE_ROWS) // 2
        rows[half:-half] = [Row("", "...", f"{counted(len(rows) - 2 * half, 'row')} left out")]
    return rows


def as_text(rows: Sequence[Row]) -> list[str]:
    cells = []
    for row in rows:
        mark = ">" if row.is_on_path else " "
        guides = "".join(f"{stroke} " for stroke in row.guides)
        cells.append([f"{mark} {guides}{row.label}", row.note])
    return table.fitted(cells, "<<")


def totals(tree: Tree, full: bool) -> list[str]:
    """Return a table with the nodes at each depth, and the cuts there for each kind of reason."""
    depths = sorted(tree.totals)
    kinds = list(dict.fromkeys(kind for depth in depths for kind in tree.totals[depth].cuts))
    totals = [tree.totals[depth] for depth in depths]
    figures = [[here.nodes, *(here.cuts[kind] for kind in kinds)] for here in totals]
    sums = [sum(column) for column in zip(*figures, strict=True)]

    rows = []
    for name, numbers in zip([*depths, "all"], [*figures, sums], strict=True):
        rows.append([str(name), *(f"{number:,}" for number in numbers)])
    heading = [tree.depth_name, "nodes", *(f"cut: {kind}" for kind in kinds)]
    if not full and len(rows) > TABLE_ROWS + 1:
        half = TABLE_ROWS // 2
        rows[half : -half - 1] = [["..."] * len(heading)]
    return table.fitted([heading, *rows], ">" * len(heading))


def _rows(branch: Branch, guides: str, apart: int, answer_name: str) -> Iterator[Row]:
    """Yield the row of a branch, and then those of its children if they are to be seen."""
    note = _note(branch, answer_name)
    yield Row(guides[-DEEPEST_INDENT:], branch.label, note, branch.is_cut, branch.is_on_path)
    if not branch.is_unfolded:
        return
    above = guides.replace("├", "│").replace("└", " ")
    children = _folded(branch.children, apart)
    for child in children:
        stroke = "└" if child is children[-1] else "├"
        yield from _rows(child, above + stroke, apart, answer_name)


def _folded(children: list[Branch], apart: int) -> list[Branch]:
    """In each run of plain siblings, keep the first few apart and fold the others into one."""
    shown = []
    for is_plain, group in groupby(children, key=lambda child: child.is_plain):
        run = list(group)
        if is_plain and len(run) > apart:
            run[apart:] = [reduce(Branch.joined, run[apart:])]
        shown += run
    return shown


def _note(branch: Branch, answer_name: str) -> str:
    """Say why a branch was cut, or else how large it is."""
    if branch.is_cut and branch.siblings > 1:
        return f"{counted(branch.cuts, 'cut')}; the first: {branch.remark}"
    if branch.is_cut:
        return f"cut: {branch.remark}"
    if branch.remark:
        return branch.remark
    parts = [counted(branch.nodes, "node"), counted(branch.cuts, "cut")]
    if branch.answers and not branch.is_on_path:
        parts.append(counted(branch.answers, answer_name))
    return ", ".join(parts)
