"""A CP-SAT model in ordinary notation, read back from its proto."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import batched
from typing import Any

from ortools.sat.python.cp_model import CpModel, Domain
from ortools.sat.python.cp_model_helper import ConstraintProto

from cpsolve.solver.sat import Stage
from cpsolve.solver.scopes import domains_of
from cpsolve.text.phrases import counted, printable

MOST_TERMS = 12  # in one list or sum, unless the whole model is asked for
MOST_SPANS = 5  # in one domain, likewise
INFINITE = 2**62  # no variable reaches this, so a bound beyond it is no bound
ONE_WORD = re.compile(r"[\w#]*([(\[].*[)\]])?")  # such as x11, carry(z_0) or [x11=2]

KINDS = [name.removeprefix("has_") for name in dir(ConstraintProto) if name.startswith("has_")]
OF_LITERALS = frozendict(
    {
        "bool_or": "at least one of",
        "bool_and": "all of",
        "bool_xor": "an odd number of",
        "at_most_one": "at most one of",
        "exactly_one": "exactly one of",
    }
)
OPERATORS = frozendict({"int_prod": " × ", "int_div": " div ", "int_mod": " mod "})

type Terms = Iterable[tuple[float, int]]  # weights, each with the index of its variable

DEFINITION = re.compile(r"meaning of (\[(?P<cell>\w+)=(?P<value>-?\d+)\])")

MOST_LINES = 5  # of one kind, unless the whole model is asked for


class Formulas:
    def __init__(self, proto: Any, full: bool) -> None:
        self.names = [printable(each.name) or f"#{i}" for i, each in enumerate(proto.variables)]
        self.mentioned: set[int] = set()  # the variables in the formulas so far
        self._proto = proto
        self._full = full

    def is_shown(self, index: int) -> bool:
        """Tell whether a list of the variables should have this one."""
        return True

    def constraint(self, constraint: Any) -> str:
        kind = next((kind for kind in KINDS if getattr(constraint, f"has_{kind}")()), None)
        text = self._body(kind, getattr(constraint, kind)) if kind else "true"
        conditions = " and ".join(map(self._literal, constraint.enforcement_literal))
        return f"if {conditions} then {text}" if conditions else text

    def objective(self) -> str:
        if self._proto.has_floating_point_objective():
            goal = self._proto.floating_point_objective
            verb, scale = "maximise" if goal.maximize else "minimise", 1
        elif self._proto.has_objective():
            goal = self._proto.objective  # a maximum is stored as the minimum of its negation
            verb, scale = ("maximise", -1) if goal.scaling_factor < 0 else ("minimise", 1)
        else:
            return "None."
        terms = [(scale * weight, index) for weight, index in _terms(goal)]
        offset = int(goal.offset) if goal.offset.is_integer() else goal.offset
        return f"{verb} {self.sum(terms, scale * offset)}"

    def sum(self, terms: Terms, constant: float = 0) -> str:
        """Write a weighted sum, such as `x11 - 2 x12 + 3`."""
        parts = []
        for weight, index in terms:
            factor = "" if weight == 1 else "-" if weight == -1 else f"{weight} "
            name = self._name(index)
            # Without brackets, 2 times a variable named x/2 would be read as 2x divided by 2.
            needs_brackets = abs(weight) != 1 and not ONE_WORD.fullmatch(name)
            parts.append(f"{factor}× ({name})" if needs_brackets else factor + name)
        if constant or not parts:
            parts.append(str(constant))
        return self.joined(parts, " + ").replace(" + -", " - ")

    def values(self, domain: Sequence[int]) -> str:
        """Write a domain as `1..3,7`, or as `3..101 (25 values)` if it has many gaps."""
        spans = list(batched(domain, 2, strict=True))
        if len(spans) > MOST_SPANS and not self._full and max(map(abs, domain)) < INFINITE:
            size = sum(high - low + 1 for low, high in spans)
            return f"{domain[0]}..{domain[-1]} ({size:,} values)"
        return ",".join(
            str(low) if low == high else f"{_end(low)}..{_end(high)}" for low, high in spans
        )

    def membership(self, domain: Sequence[int]) -> str:
        """Write a domain as `= 5` or `in {1..3,7}`."""
        is_fixed = len(domain) == 2 and domain[0] == domain[1]
        return f"= {domain[0]}" if is_fixed else f"in {{{self.values(domain)}}}"

    def literals(self, literals: Iterable[int]) -> str:
        return self.joined([self._literal(each) for each in literals])

    def joined(self, parts: list[str], separator: str = ", ") -> str:
        """Join the parts, and leave out the middle of a long list."""
        if not self._full and len(parts) > MOST_TERMS:
            parts = [*parts[:3], f"({len(parts) - 4:,} more)", parts[-1]]
        return separator.join(parts)

    def _body(self, kind: str, body: Any) -> str:
        """Write a constraint without the literals that enforce it."""
        if kind in OF_LITERALS:
            return f"{OF_LITERALS[kind]}({self.literals(body.literals)})"
        if kind in OPERATORS:
            operands = [self._expression(each) for each in body.exprs] or ["1"]
            bracketed = [f"({each})" if " " in each else each for each in operands]
            return f"{OPERATORS[kind].join(bracketed)} = {self._expression(body.target)}"
        if kind == "linear":
            return self._linear(_terms(body), list(body.domain))
        if kind == "all_diff":
            return f"all different({self._expressions(body.exprs)})"
        if kind == "lin_max":
            # A minimum is stored as the maximum of the negations.
            weights = [weight for each in (body.target, *body.exprs) for weight in each.coeffs]
            name, sign = ("min", -1) if sum(weights) < 0 else ("max", 1)
            target = self._expression(body.target, sign)
            return f"{name}({self._expressions(body.exprs, sign)}) = {target}"
        if kind == "element" and body.exprs:
            index, target = map(self._expression, (body.linear_index, body.linear_target))
            return f"[{self._expressions(body.exprs)}][{index}] = {target}"
        if kind == "table" and body.exprs:
            values = [str(value) for value in body.values]
            width = len(body.exprs)
            rows = [f"({', '.join(row)})" for row in batched(values, width, strict=True)]
            relation = "not in" if body.negated else "in"
            return f"({self._expressions(body.exprs)}) {relation} {{{self.joined(rows)}}}"
        return f"a constraint of the kind {kind}, which is not spelt out"

    def _linear(self, terms: list[tuple[float, int]], domain: list[int]) -> str:
        """Write "the sum is in this domain" with =, ≠, ≤ or ≥, where one of them says it."""
        finite = [end for end in domain if abs(end) < INFINITE]
        if len(domain) == 2 and len(finite) == 1:
            relation, constant = "≥" if finite[0] == domain[0] else "≤", finite[0]
        elif len(domain) == 2 and domain[0] == domain[1]:
            relation, constant = "=", domain[0]
        elif len(domain) == 4 and finite == [domain[1], domain[1] + 2] == domain[1:3]:
            relation, constant = "≠", domain[1] + 1
        elif len(domain) == len(finite) == 2:
            return f"{domain[0]} ≤ {self.sum(terms)} ≤ {domain[1]}"
        else:
            return f"{self.sum(terms)} {self.membership(domain)}"
        left = self.sum((weight, index) for weight, index in terms if weight > 0)
        right = self.sum(((-weight, index) for weight, index in terms if weight < 0), constant)
        return f"{left} {relation} {right}"

    def _expressions(self, expressions: Iterable[Any], sign: int = 1) -> str:
        return self.joined([self._expression(each, sign) for each in expressions])

    def _expression(self, expression: Any, sign: int = 1) -> str:
        terms = [(sign * weight, index) for weight, index in _terms(expression)]
        return self.sum(terms, sign * expression.offset)

    def _literal(self, literal: int) -> str:
        return self._name(literal) if literal >= 0 else f"not {self._name(~literal)}"

    def _name(self, index: int) -> str:
        self.mentioned.add(index)
        return self.names[index]


def _end(bound: int) -> str:
    return "" if abs(bound) >= INFINITE else str(bound)


def _terms(linear: Any) -> list[tuple[float, int]]:
    """Return each weight with its variable. A negative index stands for a negated variable."""
    pairs = zip(linear.coeffs, linear.vars, strict=True)
    return [(weight, index) if index >= 0 else (-weight, ~index) for weight, index in pairs]


# The textbook model's Booleans, such as [x11=2], said in terms of the cells that they are about.
# Someone who asks why thinks of cells. So the constraints that give such a Boolean its meaning
# count as a definition, and a sum of the Booleans is written as a count of cells.


def definitions(proto: Any) -> set[int]:
    """Return the indices of the constraints that only say what such a Boolean means."""
    return {i for i, each in enumerate(proto.constraints) if DEFINITION.fullmatch(each.name)}


def with_holes(proto: Any, domains: list[list[int]] | None) -> list[list[int]] | None:
    """Take a value from a cell's domain if its Boolean is false. CP-SAT reports only the ends."""
    if domains is None:
        return None
    for constraint in proto.constraints:
        meaning = DEFINITION.fullmatch(constraint.name)
        if meaning and constraint.has_linear() and len(constraint.enforcement_literal) == 1:
            literal = constraint.enforcement_literal[0]
            if literal < 0 and domains[~literal] == [0, 0]:  # "if not [x11=2] then x11 ≠ 2"
                cell = constraint.linear.vars[0]
                others = Domain.from_flat_intervals(list(constraint.linear.domain))
                left = Domain.from_flat_intervals(domains[cell]).intersection_with(others)
                domains[cell] = list(left.flattened_intervals())
    return domains


class CellFormulas(Formulas):
    def __init__(self, proto: Any, full: bool) -> None:
        super().__init__(proto, full)
        self._meanings: dict[str, tuple[str, str]] = {}  # "[x11=2]" has ("x11", "2")
        for constraint in proto.constraints:
            if match := DEFINITION.fullmatch(constraint.name):
                self._meanings[match[1]] = (match["cell"], match["value"])

    def is_shown(self, index: int) -> bool:
        return self.names[index] not in self._meanings

    def _linear(self, terms: list[tuple[float, int]], domain: list[int]) -> str:
        """Write "[x11=2] + [x12=2] = 1" as "exactly 1 of x11, x12 is 2"."""
        meanings = [self._meanings.get(self.names[index]) for _, index in terms]
        cells = [meaning[0] for meaning in meanings if meaning]
        values = {meaning[1] for meaning in meanings if meaning}
        is_a_count = len(cells) == len(terms) and all(weight == 1 for weight, _ in terms)
        if not (is_a_count and len(values) == 1 and len(set(domain)) == 1):
            return super()._linear(terms, domain)
        self.mentioned.update(self.names.index(cell) for cell in cells if cell in self.names)
        verb = "is" if domain[0] == 1 else "are"
        return f"exactly {domain[0]} of {self.joined(cells)} {verb} {values.pop()}"


def describe(model: CpModel, full: bool, stages: Sequence[Stage] = (), use: str = "") -> str:
    """Return the model as text.

    `stages` and `use` say what cpsolve does with a model that has no objective of its own.
    """
    proto = model.proto
    formulas = Formulas(proto, full)
    steps = []
    for number, stage in enumerate(stages, 1):
        terms = [(weight, variable.index) for weight, variable in stage]
        steps.append(f"{number}. minimise {formulas.sum(terms)}")
    objective = f"Objective in {counted(len(stages), 'stage')}" if stages else "Objective"
    sections = {
        counted(len(proto.variables), "variable"): variables(formulas, domains_of(model)),
        counted(len(proto.constraints), "constraint"): _constraints(
            proto, range(len(proto.constraints)), {}, formulas, full
        ),
        objective: [*_abridged(steps, full), *(use or formulas.objective()).splitlines()],
    }
    if proto.assumptions:
        sections["Assumptions"] = [formulas.literals(proto.assumptions)]
    return _joined(sections)


def excerpt(
    model: CpModel, members: list[int], places: Mapping[int, object], heading: str, full: bool
) -> str:
    """Return some constraints as text, with where each was made and their variables' domains."""
    proto = model.proto
    formulas = CellFormulas(proto, full)
    lines = list(_constraints(proto, members, places, formulas, full))
    domains = [d if i in formulas.mentioned else [] for i, d in enumerate(domains_of(model))]
    return _joined({heading: lines, "Its variables": variables(formulas, domains)})


def variables(formulas: Formulas, domains: list[list[int]]) -> list[str]:
    """Describe the variables, in groups by name and domain. One with no domain is left out."""
    groups = defaultdict(list)
    for index, (domain, name) in enumerate(zip(domains, formulas.names, strict=True)):
        if domain and formulas.is_shown(index):
            groups[kind_of(name), tuple(domain)].append(name)
    return [
        f"{formulas.joined(names)} {formulas.membership(d)}" for (_, d), names in groups.items()
    ]


def _joined(sections: Mapping[str, Iterable[str]]) -> str:
    return "\n\n".join("\n  ".join([heading, *lines]) for heading, lines in sections.items())


def _constraints(
    proto: Any, indices: Iterable[int], places: Mapping[int, object], formulas: Formulas, full: bool
) -> Iterator[str]:
    """Yield a line of text for each constraint, but cut short any long run of similar ones."""
    groups = defaultdict(list)
    for i in indices:
        constraint = proto.constraints[i]
        name = printable(constraint.name)
        formula = formulas.constraint(constraint)
        line = f"{name}: {formula}" if name else formula
        where = f"  ({places[i]})" if i in places else ""
        groups[kind_of(formula if is_nameless(name) else name), where].append(line + where)
    for lines in groups.values():
        yield from _abridged(lines, full)


def _abridged(lines: list[str], full: bool) -> Iterable[str]:
    if full or len(lines) <= MOST_LINES:
        return lines
    return [*lines[:2], f"... {len(lines) - 3:,} more like these", lines[-1]]


def is_nameless(name: str) -> bool:
    """Tell whether a constraint's name says nothing about it, as "rule 2" does."""
    return bool(re.fullmatch(r"(rule \d+)?", name))


def kind_of(name: str) -> str:
    """Return the name without its numbers, so that "row 1" and "row 2" are of one kind."""
    return re.sub(r"-?[0-9]+(,-?[0-9]+)*", "", name)
