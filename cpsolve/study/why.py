"""Why a model has the solutions that it has: what propagation leaves, or else what conflicts."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.errors import InputError, TimeLimitError
from cpsolve.run import Clock, Report
from cpsolve.solver.sat import Solver
from cpsolve.solver.scopes import Domains, domains_of
from cpsolve.statuses import SolveStatus
from cpsolve.study import notation
from cpsolve.study.conflict import conflict, require_assumptions
from cpsolve.study.notation import CellFormulas, Formulas, definitions, with_holes
from cpsolve.study.steps import in_words, steps
from cpsolve.text import table
from cpsolve.text.phrases import counted, printable, quoted
from cpsolve.usercode import adding

MOST_STEPS = 60  # that are shown one by one, unless all are asked for
OUT_OF_TIME = "Time ran out before it was known if there is a solution."

type Layout = Sequence[Sequence[IntVar | str]]  # rows of variables, and of any text beside them
LAYOUTS: WeakKeyDictionary[CpModel, Layout] = WeakKeyDictionary()  # for the models that users hold


class Why(NamedTuple):
    status: SolveStatus
    text: str


def explained(
    given: object, full: bool, with_why: bool, with_steps: bool, time_limit: float | None
) -> str:
    """Return the text for `cpsolve.explain`, which is given a model, or one with its variables."""
    model, variables = given if isinstance(given, tuple) and len(given) == 2 else (given, None)
    if not isinstance(model, CpModel):
        raise InputError(f"expected a CpModel, or what build_model returns, not {quoted(given)}")
    if not (with_why or with_steps):
        return notation.describe(model, full)
    if reason := " ".join(model.validate().split()):
        raise InputError(f"CP-SAT rejects the model: {printable(reason[:200])}")
    report = Report()
    solver = Solver(Clock(time_limit, report.status), report)
    return why(model, solver, full, LAYOUTS.get(model) or _layout(variables), with_steps).text


def why(
    given: CpModel, solver: Solver, full: bool, layout: Layout = (), with_steps: bool = False
) -> Why:
    """Say what propagation leaves of each domain, and give a conflict if there is no solution."""
    model = given.clone()
    model.clear_objective()  # type: ignore[no-untyped-call]
    places = require_assumptions(model, adding.places(given))
    formulas = CellFormulas(model.proto, full)
    parts: list[str] = []  # of the text, which an empty line of text will separate

    def ending(status: SolveStatus, *last_parts: str) -> Why:
        return Why(status, "\n\n".join([*parts, *last_parts]))

    domains: Domains | None = domains_of(model)
    if with_steps:
        parts.append("Propagation, step by step")
        try:
            for text, left in _step_by_step(model, solver, formulas, full, layout):
                parts[-1] += f"\n{text}"
                domains = left
        except TimeLimitError:
            return ending(SolveStatus.UNKNOWN, OUT_OF_TIME)
        if domains is not None:
            more = "more " if "\n" in parts[-1] else ""
            parts[-1] += f"\n  Nothing {more}changes."
    else:
        domains = with_holes(model.proto, solver.propagate(model))
    if domains is not None:
        lines = _laid_out(layout, domains, formulas) or notation.variables(formulas, domains)
        parts.append("\n  ".join(["Propagation leaves", *lines]))
        try:
            if solver.solve(model) is not None:
                return ending(SolveStatus.SOLVED, _what_is_left(layout, domains))
        except TimeLimitError:
            return ending(SolveStatus.UNKNOWN, OUT_OF_TIME)

    who = "Propagation alone" if domains is None else "Only the search"
    among = set(range(len(model.proto.constraints))) - definitions(model.proto)
    members, is_minimal = conflict(model, solver, sorted(among))
    quality = "none can be dropped" if is_minimal else "time ran out, so it may not be minimal"
    heading = f"A conflict of {counted(len(members), 'constraint')}; {quality}"
    excerpt = notation.excerpt(model, members, places, heading, full)
    verdict = f"{who} shows that there is no solution."
    if with_steps and domains is None:
        verdict += "\nThe conflict below is a second proof, so it may use other constraints."
    return ending(SolveStatus.INFEASIBLE, verdict, excerpt)


def _step_by_step(
    model: CpModel, solver: Solver, formulas: CellFormulas, full: bool, layout: Layout
) -> Iterator[tuple[str, Domains | None]]:
    """Yield each step's text and what it leaves. Only the layout's Booleans are shown."""
    shown = {cell.index for row in layout for cell in row if isinstance(cell, IntVar)}
    shown |= {i for i, domain in enumerate(domains_of(model)) if domain != [0, 1]}
    for number, step in enumerate(steps(model, solver, shown, inf if full else MOST_STEPS), 1):
        lines = in_words(step, model.proto, formulas, shown)
        yield f"{number:>4}. " + "\n      ".join(lines), step.after


def _layout(variables: object) -> Layout:
    """Lay out the rows of a square as they are, and a flat list with one variable to a row."""
    items = variables if isinstance(variables, list) else []
    return [[str(item), item] if isinstance(item, IntVar) else item for item in items]


def _what_is_left(layout: Layout, domains: list[list[int]]) -> str:
    shown = [domains[cell.index] for row in layout for cell in row if isinstance(cell, IntVar)]
    if all(domain[0] == domain[-1] for domain in shown or domains):
        return "That is the only solution, and it took no search."
    return (
        "There is a solution, but propagation alone does not find it.\n"
        "Some of the values above may not be part of any solution."
    )


def _laid_out(layout: Layout, domains: Domains, formulas: Formulas) -> list[str]:
    def text_of(cell: IntVar | str) -> str:
        return cell if isinstance(cell, str) else formulas.values(domains[cell.index])

    rows = [[text_of(cell) for cell in row] for row in layout]
    return table.fitted(rows, ">" * len(rows[0])) if rows else []
