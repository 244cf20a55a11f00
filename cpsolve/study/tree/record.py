"""A record of a depth-first search, in bounded memory: its totals, and the parts worth showing.

A search calls `enter` for each node, `cut` when it gives up a branch, and `found` for an answer.
The record keeps the first branch, the path to the answer, and the children of their nodes. It
also keeps every node down to a chosen depth. Any other subtree is folded: only its size is kept.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from cpsolve.run import Report

# A limit on space, of about 100 MB. The whole of `brute` on 1..9 has 187,768 nodes, and fits.
MOST_KEPT = 200_000
MOST_SIBLINGS = 30  # of one parent that are kept apart, below the chosen depth


@dataclass(slots=True)
class Branch:
    """A node with its subtree, a choice that was cut, or several siblings folded into one."""

    subject: str  # such as "x11 = "
    choice: object  # such as 2
    last_choice: object = None  # if it stands for several choices
    remark: str = ""  # why it was cut, or what was found here
    is_cut: bool = False
    nodes: int = 0  # in the subtree, as --stats counts them
    cuts: int = 0  # in the subtree
    answers: int = 0  # in the subtree; a search may go on, to look for a better one
    children: list[Branch] = field(default_factory=list)  # none if the subtree is folded
    is_asked_for: bool = False  # it is within the chosen depth
    is_first: bool = False  # it is on the first branch
    is_on_path: bool = False  # to the answer, or to the node where time ran out
    siblings: int = 1  # how many it stands for

    @property
    def label(self) -> str:
        """Such as "x11 = 2", or "x11 = 2 to 5"."""
        until = "" if self.last_choice in (None, self.choice) else f" to {self.last_choice}"
        return f"{self.subject}{self.choice}{until}"

    @property
    def is_plain(self) -> bool:
        return not (self.is_asked_for or self.is_first or self.is_on_path)

    @property
    def is_unfolded(self) -> bool:
        """Tell whether its children are to be shown."""
        has_asked_for_children = bool(self.children) and self.children[0].is_asked_for
        return self.is_first or self.is_on_path or has_asked_for_children

    def joined(self, later: Branch) -> Branch:
        """Return this branch and a later sibling, folded into one."""
        are_cuts = self.is_cut and later.is_cut
        return Branch(
            self.subject,
            self.choice,
            last_choice=later.choice if later.last_choice is None else later.last_choice,
            remark=self.remark if are_cuts else "",
            is_cut=are_cuts,
            answers=self.answers + later.answers,
            nodes=self.nodes + later.nodes,
            cuts=self.cuts + later.cuts,
            siblings=self.siblings + later.siblings,
        )


@dataclass
class Totals:
    """One row of the table by depth."""

    nodes: int = 0
    cuts: Counter[str] = field(default_factory=Counter)  # by the kind of reason


class Tree:
    def __init__(self, report: Report, depth: float = 0) -> None:
        """Get ready to record a search, and to keep every node of its top `depth` levels."""
        self.root = Branch("", "start", is_first=True)
        self.totals: defaultdict[int, Totals] = defaultdict(Totals)
        self.legend = ""  # the search says here what its nodes are
        self.depth_name = "depth"  # and here what the rows of its table are
        self.answer_name = "square"  # and here what it looks for
        self.ran_out_of_room = False
        self._stats = report.stats
        self.depth = depth
        self._kept = 0
        self._open = [self.root]  # the path from the root to the current node
        self._path: list[Branch] = []  # the same, to the best answer so far
        self._row = 0  # of the table
        self._nodes_seen = self._stats.dfs_nodes

    def enter(self, level: int, subject: str, choice: object, row: int | None = None) -> None:
        """Start a node at this level, where the root is 0. Call this before the node is counted.

        Its row in the table is its level, unless another is given.
        """
        self._go_up_to(level - 1)
        self._row = level if row is None else row
        parent = self._open[-1]
        branch = Branch(subject, choice, is_first=parent.is_first and not parent.children)
        if level <= self.depth:
            self._kept += 1
            self.ran_out_of_room = self._kept > MOST_KEPT
            branch.is_asked_for = not self.ran_out_of_room
        parent.children.append(branch)
        self._open.append(branch)

    def cut(self, kind: str, reason: str, choices: Sequence[object] = ()) -> None:
        """Record that the search goes no deeper here. One cut may rule out several choices."""
        count = len(choices) or 1
        branch = self._open[-1]
        branch.is_cut = True
        branch.remark = reason
        branch.last_choice = choices[-1] if choices else None
        branch.cuts += count
        self.totals[self._row].cuts[kind] += count

    def found(self, remark: str) -> None:
        """Record that the current node is the answer, in place of any that was found before."""
        self._open[-1].answers += 1
        self._mark_path(remark)

    def finish(self, out_of_time: bool) -> None:
        """Add up what is still open. If time ran out, the path leads to where that happened."""
        if out_of_time:
            self._mark_path("time ran out here")
        self._go_up_to(0)

    def _mark_path(self, remark: str) -> None:
        for branch in self._path:
            branch.is_on_path = False
        self._open[-1].remark = remark
        self._path = list(self._open)
        for branch in self._path:
            branch.is_on_path = True

    def _go_up_to(self, level: int) -> None:
        """Close the open nodes below this level, and fold those that will not be shown."""
        new_nodes = self._stats.dfs_nodes - self._nodes_seen
        if new_nodes:
            self._nodes_seen += new_nodes
            self._open[-1].nodes += new_nodes
            self.totals[self._row].nodes += new_nodes
        while len(self._open) > level + 1:
            branch = self._open.pop()
            parent = self._open[-1]
            parent.nodes += branch.nodes
            parent.cuts += branch.cuts
            parent.answers += branch.answers
            if not branch.is_unfolded:
                branch.children.clear()
            siblings = parent.children
            if len(siblings) > MOST_SIBLINGS and branch.is_plain and siblings[-2].is_plain:
                siblings[-2:] = [siblings[-2].joined(branch)]
