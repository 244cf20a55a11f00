"""Rows of text in columns."""

from collections.abc import Sequence


def row(cells: Sequence[object], formats: Sequence[str]) -> str:
    """Join the cells into one row. A format is an alignment and a width, as in `>7`."""
    padded = (format(str(cell), each) for cell, each in zip(cells, formats, strict=True))
    return "  ".join(padded).rstrip()


def fitted(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Lay out the rows with each column as wide as its longest cell. An alignment is `<` or `>`."""
    columns = zip(alignments, zip(*rows, strict=True), strict=True)
    formats = [f"{alignment}{max(map(len, cells))}" for alignment, cells in columns]
    return [row(cells, formats) for cells in rows]
