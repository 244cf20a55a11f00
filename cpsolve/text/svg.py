"""SVG shapes. A picture brings its own card, so that it reads on light and dark pages alike."""

from html import escape
from typing import NamedTuple, Self

CARD = "#ffffff"
INK = "#1f2328"
MUTED = "#59636e"
BORDER = "#afb8c1"
MARGIN = 20


class Look(NamedTuple):
    ink: str
    paper: str
    weight: str = "bold"


# Each colour has one meaning, in every picture.
FOUND = Look(INK, CARD, "normal")
GIVEN = Look("#0550ae", "#ddf4ff")  # blue
EDITED = Look("#bc4c00", "#ffe2bf")  # orange
ON_PATH = Look("#116329", "#dafbe1")  # green
IMPOSSIBLE = Look("#a40e26", "#ffd7d9")  # red


def text_width(characters: int, size: int) -> int:
    """Estimate the width in pixels of so many characters in a monospace font of this size."""
    return round(characters * size * 0.62)


def text(x: float, y: float, content: object, size: int = 18, fill: str = INK, **style: str) -> str:
    """Draw text that is centred on (x, y). Further keywords are attributes, with _ for -."""
    attributes = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in style.items())
    place = f'x="{x:g}" y="{y + 0.35 * size:g}" font-size="{size}" fill="{fill}"'
    return f"<text {place}{attributes}>{escape(str(content))}</text>"


def box(x: float, y: float, width: float, height: float, fill: str, stroke: str) -> str:
    place = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'
    return f'<rect {place} fill="{fill}" stroke="{stroke}"/>'


def cell(x: float, y: float, width: float, height: float, content: object, look: Look) -> list[str]:
    shapes = [box(x, y, width, height, look.paper, BORDER)]
    if content is not None:
        middle = x + width / 2, y + height / 2
        shapes.append(text(*middle, content, 18, look.ink, font_weight=look.weight))
    return shapes


def line(x1: float, y1: float, x2: float, y2: float, stroke: str = INK) -> str:
    return f'<line x1="{x1:g}" y1="{y1:g}" x2="{x2:g}" y2="{y2:g}" stroke="{stroke}"/>'


def moved(x: float, y: float, shapes: list[str]) -> list[str]:
    return [f'<g transform="translate({x:g} {y:g})">', *shapes, "</g>"]


def document(title: str, width: int, height: int, shapes: list[str]) -> str:
    """Return a complete SVG file, with the shapes on a card that has a margin."""
    width, height = width + 2 * MARGIN, height + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="0 0 {width} {height}" role="img" text-anchor="middle"'
            " font-family=\"ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace\">",
            f"<title>{escape(title)}</title>",
            f'<rect x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="8"'
            f' fill="{CARD}" stroke="{BORDER}"/>',
            *moved(MARGIN, MARGIN, shapes),
            "</svg>\n",
        ]
    )


class Pictured:
    """A result that can be drawn.

    What only its picture needs is kept in slots, so that `==`, `repr` and `vars` leave it out.
    """

    __slots__: tuple[str, ...]

    def remembering(self, **slots: object) -> Self:
        """Store what the picture needs, although the result is frozen, and return the result."""
        self.__setstate__(slots)
        return self

    def __getstate__(self) -> dict[str, object]:
        """Give `pickle` and `copy` the slots as well as the fields."""
        return vars(self) | {name: getattr(self, name, None) for name in self.__slots__}

    def __setstate__(self, state: dict[str, object]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)
