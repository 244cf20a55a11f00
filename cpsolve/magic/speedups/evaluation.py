"""Working out with NumPy which of many assignments a model's constraints allow.

The first variables are given. For the others every value is tried, so the result is a proof either
way. Where that would take long, or a kind of constraint is not known here, this gives up.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import batched
from typing import Any

import numpy as np
from ortools.sat.python.cp_model import CpModel, Domain

from cpsolve.magic.speedups.remainder import Array
from cpsolve.run import Clock
from cpsolve.solver.scopes import Domains, Group, groups_of, scope_of

type Columns = Mapping[int, Array]  # for each variable, by its index, a value in each assignment

BATCH = 25_000  # assignments at a time
MOST_VALUES = 10_000_000  # in all the arrays that are alive at once
MOST_VARIABLES = 350  # in one group, since each is two levels of recursion
MOST_IN_A_TABLE = 5000
MOST_TRIED = 2000  # values for each given row; to ask CP-SAT about a row takes about as long


class GaveUp(Exception):
    """Nothing was proved."""


def allowed(model: CpModel, domains: Domains, rows: Array, clock: Clock) -> Array:
    """Return those rows, of values for the first variables, that some solution starts with."""
    if any(constraint.has_interval() for constraint in model.proto.constraints):
        raise GaveUp  # an interval is in no group, though it ties its start to its end
    given = rows.shape[1]
    # Constraints that share none of the other variables can be judged apart.
    for group in groups_of(model, range(given)):
        named = sorted(variable for variable in group.variables if variable < given)
        distinct, of_row = rows[:, named], np.arange(len(rows))
        if len(named) < len(group.variables):
            distinct, of_row = np.unique(distinct, axis=0, return_inverse=True)
        search = _Search(model, group, given, domains, len(distinct), clock)
        search.left_to_try = MOST_TRIED * max(len(rows), 1000)
        for start in range(0, len(distinct), search.batch):
            some = distinct[start : start + search.batch]
            search.judge(start + np.arange(len(some)), dict(zip(named, some.T, strict=True)))
        rows = rows[search.is_allowed[of_row.ravel()]]
    return rows


class _Search:
    """A depth-first search over the other variables of one group, for many rows at once."""

    def __init__(
        self, model: CpModel, group: Group, given: int, domains: Domains, rows: int, clock: Clock
    ) -> None:
        self.is_allowed = np.zeros(rows, dtype=bool)
        self.left_to_try = 0
        self._others = sorted(variable for variable in group.variables if variable >= given)
        self._domains = domains
        self._clock = clock
        if len(self._others) > MOST_VARIABLES:
            raise GaveUp
        # For each depth, the constraints whose last variable has just been given a value.
        self._due: list[list[Any]] = [[] for _ in range(len(self._others) + 1)]
        self._named: list[set[int]] = [set() for _ in self._due]  # by those constraints
        for index in group.constraints:
            scope = scope_of(model, index)
            last = max(scope, default=-1)
            depth = self._others.index(last) + 1 if last >= given else 0
            self._due[depth].append(model.proto.constraints[index])
            self._named[depth] |= scope
        # Each depth keeps an array for each variable, and a constraint one for each expression.
        widest = max(str(model.proto.constraints[i]).count("exprs {") for i in group.constraints)
        arrays = len(group.variables) * (1 + len(self._others) // 2) + 2 * widest
        self.batch = max(1, min(BATCH, MOST_VALUES // max(1, arrays)))

    def judge(self, rows: Array, values: Columns) -> None:
        """Find out about these rows, whose given variables have these values."""
        self._descend(rows, values, np.arange(len(rows)), {}, depth=0)

    def _descend(
        self, rows: Array, values: Columns, parents: Array, new: Columns, depth: int
    ) -> None:
        """Go on with those children that the due constraints allow. Each has one new value."""
        known = {each: values[each].take(parents) for each in self._named[depth] - new.keys()}
        is_left = ~self.is_allowed[rows.take(parents)]
        for constraint in self._due[depth]:
            self._clock.check()
            is_left &= holds(constraint, {**known, **new})
        parents = parents[is_left]
        if depth == len(self._others) or len(parents) == 0:
            self.is_allowed[rows.take(parents)] = True
            return
        if not np.array_equal(parents, np.arange(len(rows))):  # mostly, each has just one child
            rows = rows.take(parents)
            values = {each: column.take(parents) for each, column in values.items()}
        values = {**values, **{each: column[is_left] for each, column in new.items()}}
        self._branch(rows, values, depth)

    def _branch(self, rows: Array, values: Columns, depth: int) -> None:
        """Try each value of the next variable."""
        self._clock.check()
        variable = self._others[depth]
        ends = self._domains[variable]
        self.left_to_try -= len(rows) * Domain.from_flat_intervals(ends).size()
        if self.left_to_try < 0:
            raise GaveUp
        spans = batched(ends, 2, strict=True)
        options = np.concatenate([np.arange(low, high + 1) for low, high in spans])
        step = max(1, 2 * self.batch // len(options))
        for start in range(0, len(rows), step):
            some = np.arange(start, min(start + step, len(rows)))
            new = {variable: np.tile(options, len(some))}
            self._descend(rows, values, np.repeat(some, len(options)), new, depth + 1)


def holds(constraint: Any, values: Columns) -> Any:
    """Tell for each assignment whether it satisfies the constraint."""
    kind = next((kind for kind in _MEANINGS if getattr(constraint, f"has_{kind}")()), None)
    if kind is None:
        raise GaveUp
    conditions = constraint.enforcement_literal
    is_off = np.less(_true(conditions, values), len(conditions))
    return is_off | _MEANINGS[kind](getattr(constraint, kind), values)


def _true(literals: Any, values: Columns) -> Any:
    """Count the true literals. A proto writes the negation of Boolean i as ~i."""
    return sum(values[each] if each >= 0 else 1 - values[~each] for each in literals)


def _sum(expression: Any, values: Columns) -> Any:
    terms = zip(expression.coeffs, expression.vars, strict=True)
    return sum(weight * values[variable] for weight, variable in terms)


def _value(expression: Any, values: Columns) -> Any:
    return _sum(expression, values) + expression.offset


def _any(truths: Iterable[Any]) -> Any:
    return reduce(np.logical_or, truths, np.False_)


def _linear(body: Any, values: Columns) -> Any:
    total, ends = _sum(body, values), np.array(body.domain, dtype=np.int64)
    begun = np.searchsorted(ends[::2], total, side="right")
    return begun > np.searchsorted(ends[1::2], total, side="left")  # more spans than have ended


def _all_different(body: Any, values: Columns) -> Any:
    if not body.exprs:
        return True
    items = np.stack(np.broadcast_arrays(*[_value(each, values) for each in body.exprs]), axis=-1)
    items.sort()
    return (items[..., 1:] != items[..., :-1]).all(axis=-1)


def _element(body: Any, values: Columns) -> Any:
    index, target = _value(body.linear_index, values), _value(body.linear_target, values)
    return _any((index == i) & (target == _value(e, values)) for i, e in enumerate(body.exprs))


def _table(body: Any, values: Columns) -> Any:
    if len(body.values) > MOST_IN_A_TABLE or not body.exprs:
        raise GaveUp
    items = [_value(each, values) for each in body.exprs]
    table = np.array(body.values).reshape(-1, len(items))
    is_listed = _any(~_any(map(np.not_equal, items, row, strict=True)) for row in table)
    return is_listed != body.negated


def _operation(operator: Callable[[Any, Any], Any]) -> Callable[[Any, Columns], Any]:
    def equals_target(body: Any, values: Columns) -> Any:
        if not body.exprs:
            raise GaveUp
        result = reduce(operator, [_value(each, values) for each in body.exprs])
        return result == _value(body.target, values)

    return equals_target


_MEANINGS: frozendict[str, Callable[[Any, Columns], Any]] = frozendict(
    {
        "linear": _linear,
        "bool_or": lambda body, values: _true(body.literals, values) >= 1,
        "bool_and": lambda body, values: _true(body.literals, values) == len(body.literals),
        "bool_xor": lambda body, values: _true(body.literals, values) % 2 == 1,
        "at_most_one": lambda body, values: _true(body.literals, values) <= 1,
        "exactly_one": lambda body, values: _true(body.literals, values) == 1,
        "all_diff": _all_different,
        "element": _element,
        "table": _table,
        "lin_max": _operation(np.maximum),
        "int_prod": _operation(np.multiply),
        # CP-SAT rounds toward zero, as `fmod` does.
        "int_mod": _operation(np.fmod),
        "int_div": _operation(lambda a, b: (a - np.fmod(a, b)) // b),
    }
)
