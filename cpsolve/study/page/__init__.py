"""A page that plays searches step by step. Python decides every step, and the script shows it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from os import PathLike
from string import Template
from typing import NamedTuple

from cpsolve.errors import TimeLimitError
from cpsolve.study.tree import picture
from cpsolve.study.tree.record import Branch
from cpsolve.text.files import write_whole
from cpsolve.text.phrases import counted
from cpsolve.usercode.function import UserCode

TREE_WIDTH = 330  # the narrowest panel shrinks its text to 10 px


class Cell(NamedTuple):
    """One place in a grid. Its kinds, such as "guess lit", are classes in page.css."""

    text: str = ""
    kinds: str = "empty"
    pencilled: tuple[str, ...] = ()  # the candidates, each in its own place, or "" for a gap
    struck: tuple[int, ...] = ()  # the places of those that this step removes


class Frame(NamedTuple):
    """What a panel shows at one step."""

    cells: list[Cell]
    sentence: str
    nodes: int  # so far
    depth: int  # in the tree; a branch ends before the next new node that is no deeper
    key: tuple[int, ...]  # it rises as the search goes on, and is alike in all the panels
    is_new_node: bool = True


@dataclass
class Panel:
    """One search."""

    name: str
    about: str
    columns: int = 1  # of its grid
    frames: list[Frame] = field(default_factory=list)
    tree: Branch | None = None  # None if the search was not counted
    note: str = ""  # what is left out, and why
    unit: str = "node"


@dataclass(frozen=True)
class Page:
    """A complete HTML page, which needs no network."""

    html: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        write_whole(path, self.html)

    def _repr_html_(self) -> str:
        """Give a notebook the page in a frame, where its styles and keys stay its own."""
        style = "width: 100%; height: 960px; border: 0"
        return f'<iframe title="cpsolve" style="{style}" srcdoc="{escape(self.html)}"></iframe>'


def stop(panel: Panel, sentence: str) -> None:
    """End a search that has proved nothing, on its last grid."""
    last = panel.frames[-1]
    panel.frames.append(last._replace(sentence=f"Stopped here. {sentence}", is_new_node=False))


class Watched(NamedTuple):
    page: Page
    is_solved: bool
    timeout: TimeLimitError | None = None  # if so, the page shows how far the search got

    def whole_page(self) -> Page:
        if self.timeout:
            raise self.timeout
        return self.page


def rules_in_words(rules: Sequence[UserCode]) -> str:
    names = " and ".join(code.__name__ for code in rules)
    return f"Your rules apply: {names}." if rules else ""


def page(title: str, summary: str, legend: str, panels: list[Panel]) -> Page:
    cells: dict[Cell, int] = {}  # most come in many frames, so each is written once
    searches = [_as_json(panel, cells) for panel in panels]
    cell_rows = [[cell.text, cell.kinds, cell.pencilled, cell.struck] for cell in cells]
    data = json.dumps({"cells": cell_rows, "searches": searches}, separators=(",", ":"))
    html = Template(_file("page.html")).substitute(
        title=escape(title),
        summary=escape(" ".join(summary.split())),
        legend=escape(legend),
        style=_file("page.css"),
        script=_file("page.js"),
        data=data.replace("<", "\\u003c"),  # or a user's name could end the script
    )
    return Page(html)


def _file(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _as_json(panel: Panel, cells: dict[Cell, int]) -> dict[str, object]:
    """Return what page.js reads of a panel. A frame names its cells by their numbers."""
    total = panel.tree.nodes if panel.tree else None
    frames = []
    for frame, after_branch in zip(panel.frames, _ends_of_branches(panel.frames), strict=True):
        frames.append(
            {
                "cells": [cells.setdefault(cell, len(cells)) for cell in frame.cells],
                "sentence": frame.sentence,
                "nodes": f"{frame.nodes:,}",
                "share": round(frame.nodes / total, 5) if total else 0,
                "key": frame.key,
                "afterBranch": after_branch,
            }
        )
    count = f"of {counted(total, panel.unit)}" if total else f"{panel.unit}s so far"
    return {
        "name": panel.name,
        "about": panel.about,
        "note": panel.note,
        "columns": panel.columns,
        "total": "nodes: it needs no guess" if total == 0 else count,
        "tree": _tree(panel.tree, panel.unit) if panel.tree and total else "",
        "frames": frames,
    }


def _ends_of_branches(frames: list[Frame]) -> list[int]:
    """Return, for each frame, the first frame that is outside its branch, or else the last."""
    ends = [len(frames) - 1] * len(frames)
    unended: list[int] = []
    for number, frame in enumerate(frames):
        while frame.is_new_node and unended and frames[unended[-1]].depth >= frame.depth:
            ends[unended.pop()] = number
        unended.append(number)
        if frame.depth == 0:  # the root is no branch to skip, so stop at the first guess
            frames_after = range(number + 1, len(frames))
            ends[unended.pop()] = next((i for i in frames_after if frames[i].is_new_node), ends[-1])
    return ends


def _tree(root: Branch, unit: str) -> str:
    height = picture.levels(root) * picture.ROW_HEIGHT
    boxes = "".join(picture.boxes(root, TREE_WIDTH, unit))
    return f'<svg viewBox="0 0 {TREE_WIDTH} {height}" text-anchor="middle">{boxes}</svg>'
