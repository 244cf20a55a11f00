"""Drawing how time and effort grow with the order. Only this file imports matplotlib."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import cycle
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, NullLocator

from cpsolve.compare.trial import ResultLabel, Trial
from cpsolve.statuses import ComparisonStatus

type Rows = Mapping[int, Sequence[Trial[Any]]]  # the trials at each order

LEAST_SECONDS = 0.001  # a log scale has no 0, and the table shows nothing finer than this
SHAPES = "osD^vP<>"  # these tell the lines apart in black and white
# A run that gave no right answer is no point. It gets one of these marks, or else OTHER_MARK.
MARKS: frozendict[str, str] = frozendict(
    {ResultLabel.WAITING: "$…$", ResultLabel.CRASH: "x", ResultLabel.DIFFERENT: "$≠$"}
)
OTHER_MARK = "$?$"
TIMEOUT_MARK = "$↑$"
# The sizes are in inches.
WIDTH = 10
PANEL_HEIGHT = 4
LANE_HEIGHT = 0.22


@dataclass
class Series:
    """The trials of one contender, and how they are drawn."""

    name: str
    colour: str
    shape: str
    points: dict[int, Trial[Any]] = field(default_factory=dict)  # its right answers, by order
    timeouts: dict[int, float] = field(default_factory=dict)  # when it was stopped, by order
    marks: dict[int, str] = field(default_factory=dict)  # what happened at the other orders


def picture(rows: Rows, file_format: str) -> bytes:
    """Return the plot as the contents of a "png", "svg" or "pdf" file."""
    contents = BytesIO()
    with style.context("default"):  # the user's own settings may need LaTeX, or hide the marks
        draw(rows).savefig(contents, format=file_format, dpi=120)
    return contents.getvalue()


def draw(rows: Rows) -> Figure:
    """Return a panel of seconds and a panel of effort, each under a strip for the marks."""
    orders = list(rows)
    all_series = _series(rows)
    marked = [series for series in all_series if series.marks]
    strip_height = LANE_HEIGHT * max(1, len(marked))
    figure = Figure(figsize=(WIDTH, PANEL_HEIGHT + strip_height + 1), layout="constrained")
    spacing = {"height_ratios": [strip_height, PANEL_HEIGHT], "wspace": 0.06}
    strips, panels = figure.subplots(2, 2, sharex=True, gridspec_kw=spacing)
    time_panel, effort_panel = panels

    for strip, title in zip(strips, ["Time", "Effort"], strict=True):
        strip.set_title(title)
        _draw_marks(strip, marked)
    _draw_times(time_panel, all_series, orders)
    _draw_effort(effort_panel, all_series, orders)
    for panel in panels:
        panel.set_xlabel("order")
        panel.set_xticks(orders)
        panel.set_xlim(orders[0] - 0.3, orders[-1] + 0.3)
        panel.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.12g}"))
        panel.yaxis.set_minor_locator(NullLocator())
        panel.grid(alpha=0.3)
    _draw_legend(figure, all_series)
    return figure


def _series(rows: Rows) -> list[Series]:
    """Regroup the trials by contender."""
    by_name: dict[str, Series] = {}
    shapes = cycle(SHAPES)
    for order, row in rows.items():
        for trial in row:
            if trial.name not in by_name:
                by_name[trial.name] = Series(trial.name, f"C{len(by_name)}", next(shapes))
            if trial.status == ComparisonStatus.AGREE:
                by_name[trial.name].points[order] = trial
            elif trial.remark is ResultLabel.TIMED_OUT:
                by_name[trial.name].timeouts[order] = _seconds(trial)
            else:
                by_name[trial.name].marks[order] = trial.remark
    return list(by_name.values())


def _draw_times(panel: Axes, all_series: list[Series], orders: list[int]) -> None:
    longest = LEAST_SECONDS
    for series in all_series:
        _draw_line(panel, series, orders, _seconds)
        _draw_timeouts(panel, series)
        longest = max([longest, *map(_seconds, series.points.values()), *series.timeouts.values()])
    panel.set_ylim(LEAST_SECONDS / 1.5, _top_of_scale(longest))
    panel.set_yscale("log")
    panel.set_ylabel("seconds")


def _draw_effort(panel: Axes, all_series: list[Series], orders: list[int]) -> None:
    greatest = 1.0
    for series in all_series:
        whole = {order: trial for order, trial in series.points.items() if _is_counted(trial)}
        if whole:
            _draw_line(panel, replace(series, points=whole), orders, _effort)
            greatest = max([greatest, *map(_effort, whole.values())])
    panel.set_yscale("symlog", linthresh=1, linscale=0.5)  # a log scale with a place for 0
    panel.set_ylim(-0.4, _top_of_scale(greatest))
    panel.set_ylabel("nodes or CP-SAT branches, where they are all the work")


def _draw_timeouts(panel: Axes, series: Series) -> None:
    """Draw an arrow at the limit, for the true time is somewhere above it."""
    for order, seconds in series.timeouts.items():
        panel.plot(order, seconds, marker=TIMEOUT_MARK, color=series.colour, ms=13, label="limit")
        if before := series.points.get(order - 1):
            panel.plot([order - 1, order], [_seconds(before), seconds], ":", color=series.colour)


def _is_counted(trial: Trial[Any]) -> bool:
    """Tell whether the effort is all of the work. A program's is unknown."""
    works_outside_the_solver = trial.actual.squeezed_cells or "subsets" in trial.actual.formulations
    return "branches" in trial.actual.stats and not works_outside_the_solver


def _seconds(trial: Trial[Any]) -> float:
    return max(LEAST_SECONDS, trial.actual.stats["seconds"])


def _effort(trial: Trial[Any]) -> float:
    return trial.actual.stats["dfs_nodes"] or trial.actual.stats["branches"]


def _top_of_scale(greatest: float) -> float:
    """Return a little more than the next power of ten, so that the scale ends with a label."""
    return 1.5 * 10.0 ** (math.floor(math.log10(greatest)) + 1)


def _draw_line(
    panel: Axes, series: Series, orders: list[int], value_of: Callable[[Trial[Any]], float]
) -> None:
    """Join the points of a series. An order that has no point leaves a gap."""
    values = [value_of(series.points[n]) if n in series.points else math.nan for n in orders]
    panel.plot(orders, values, marker=series.shape, color=series.colour, label=series.name)


def _draw_marks(strip: Axes, marked: list[Series]) -> None:
    """Give each series a lane outside the scale, so that no mark can be read as a value."""
    if not marked:
        strip.set_axis_off()
        return
    for lane, series in enumerate(marked):
        for order, what in series.marks.items():
            mark = MARKS.get(what, OTHER_MARK)
            strip.plot(order, lane, marker=mark, color=series.colour, ms=9, label=what)
    names = [_shortened(series.name) for series in marked]
    strip.set_yticks(range(len(marked)), names, parse_math=False)  # a file's name may have a $
    strip.set_ylim(len(marked) - 0.4, -0.6)
    strip.set_facecolor("0.95")
    strip.tick_params(length=0)


def _draw_legend(figure: Figure, all_series: list[Series]) -> None:
    """Name each line, and each kind of mark that is used."""
    samples = []
    labels = []
    for series in all_series:
        samples.append(Line2D([], [], marker=series.shape, color=series.colour))
        labels.append(_shortened(series.name))
    for what in sorted({what for series in all_series for what in series.marks.values()}):
        samples.append(Line2D([], [], marker=MARKS.get(what, OTHER_MARK), color="k", ls="", ms=9))
        labels.append("wrong answer" if what is ResultLabel.DIFFERENT else what)
    if any(series.timeouts for series in all_series):
        samples.append(Line2D([], [], marker=TIMEOUT_MARK, color="k", ls="", ms=11))
        labels.append(ResultLabel.TIMED_OUT)
    legend = figure.legend(samples, labels, loc="outside right center", frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _shortened(name: str) -> str:
    """Keep only the end of a long path, which would leave no room for the panels."""
    return name if len(name) <= 20 else f"...{name[-17:]}"
