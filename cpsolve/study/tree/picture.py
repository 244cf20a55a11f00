"""A search tree as a picture in which area is work.

Each node is a box under its parent. All the boxes are equally high, and each is as wide as its
share of the nodes, so the time of the search runs from left to right.
"""

from collections.abc import Iterator
from html import escape

from cpsolve.study.tree.record import Branch
from cpsolve.text import svg
from cpsolve.text.phrases import counted

WIDTH = 900
ROW_HEIGHT = 26
TEXT_SIZE = 13
THINNEST = 1  # a thinner box could not be seen, so it is left out unless it leads to the answer
MOST_LEVELS = 40
FAILED = svg.Look(svg.INK, "#eaeef2", "normal")


def draw(title: str, legend: str, root: Branch) -> str:
    """Return a whole SVG file, with the legend above the tree."""
    captions = [title, *legend.splitlines()]
    shapes = []
    for number, caption in enumerate(captions):
        ink = svg.MUTED if number else svg.INK
        shapes.append(svg.text(0, number * 20 + 6, caption, TEXT_SIZE, ink, text_anchor="start"))
    top = len(captions) * 20 + 8
    shapes += svg.moved(0, top, list(boxes(root, WIDTH)))
    return svg.document(title, WIDTH, top + levels(root) * ROW_HEIGHT, shapes)


def levels(root: Branch) -> int:
    """Count the levels that are worth drawing: those with a box that is not very thin."""
    count, level = 0, [root]
    while level and count < MOST_LEVELS:
        count += 1
        children = [child for branch in level for child in branch.children]
        level = [child for child in children if child.nodes * WIDTH >= THINNEST * root.nodes]
    return count


def boxes(root: Branch, width: float, unit: str = "node") -> Iterator[str]:
    """Yield a box for each branch that is wide enough to see."""
    depth = levels(root)
    scale = width / max(1, root.nodes)

    def below(branch: Branch, nodes_before: int, level: int) -> Iterator[str]:
        own_width = branch.nodes * scale if level else width
        if level == depth or (own_width < THINNEST and not branch.is_on_path):
            return
        own_width = max(own_width, 2) if branch.is_on_path else own_width
        yield _box(branch, min(nodes_before * scale, width - own_width), level, own_width, unit)
        nodes_before += branch.nodes - sum(child.nodes for child in branch.children)
        for child in branch.children:
            yield from below(child, nodes_before, level + 1)
            nodes_before += child.nodes

    return below(root, 0, 0)


def _box(branch: Branch, left: float, level: int, width: float, unit: str) -> str:
    """Draw one branch, with the longest label that fits."""
    kind, look = "failed", FAILED
    if branch.is_on_path:
        kind, look = "path", svg.ON_PATH
    elif branch.is_cut:
        kind, look = "cut", svg.IMPOSSIBLE
    top = level * ROW_HEIGHT
    in_full = f"{branch.label}: {counted(branch.nodes, unit)}"
    edge = look.ink if branch.is_on_path else svg.BORDER
    parts = [
        f"<title>{escape(in_full)}</title>",
        svg.box(round(left, 2), top, round(width, 2), ROW_HEIGHT, look.paper, edge),
    ]
    for label in (in_full, branch.label, str(branch.choice)):
        if svg.text_width(len(label), TEXT_SIZE) + 4 <= width:
            middle = round(left + width / 2, 2), top + ROW_HEIGHT / 2
            weight = "bold" if branch.is_on_path else "normal"
            parts.append(svg.text(*middle, label, TEXT_SIZE, look.ink, font_weight=weight))
            break
    return f'<g class="{kind}">{"".join(parts)}</g>'
