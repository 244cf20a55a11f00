"""For a model with no solution, a conflict: constraints that cannot all hold together.

If none of them can be dropped, the field calls it a minimal unsatisfiable subset. It is found by
deletion: drop some constraints, and leave them out if the rest still have no solution.

See Chinneck and Dravnieks, "Locating minimal infeasible constraint sets in linear programs", 1991.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from cpsolve.errors import TimeLimitError
from cpsolve.solver import equalities
from cpsolve.solver.sat import Solver, Tuning, Undecided
from cpsolve.solver.scopes import assumptions_to_constraints, scope_of, without
from cpsolve.usercode import adding
from cpsolve.usercode.source import Statement

FIRST_TIME = 0.01  # deterministic seconds for one question in the first pass
GROWTH = 30  # of that time, in each later pass over the constraints that are still in doubt

# A widened domain gains this many times the solution's greatest value, at either end. That is
# room for any sum of the values, and at the judges' sizes it stays far from an overflow.
WIDENING = 1000
# With the solution fixed, little is left to search. But wide domains can make propagation slow.
WIDENING_SECONDS = 4
LARGEST = 2**62  # CP-SAT refuses a bound as large as this, but a Domain can still hold it


class Conflict(NamedTuple):
    members: list[int]  # indices of constraints
    is_minimal: bool  # or else time ran out


def conflict(model: CpModel, solver: Solver, among: Collection[int] | None = None) -> Conflict:
    """Return a conflict, found by dropping constraints in batches, the last ones first.

    Those that are not `among` the given ones always stay. So do intervals, which others name.
    """
    constraints = model.proto.constraints
    among = range(len(constraints)) if among is None else among
    members = [i for i in among if not constraints[i].has_interval()]
    needed: set[int] = set()  # without any one of these, there is a solution
    batch_size = max(1, len(members) // 4)
    tuning = Tuning(deterministic_time=FIRST_TIME)
    uses = Counter(variable for i in members for variable in scope_of(model, i))
    busiest_first = [variable for variable, _ in uses.most_common()]
    with suppress(TimeLimitError):
        while in_doubt := [i for i in reversed(members) if i not in needed]:
            for start in range(0, len(in_doubt), batch_size):
                batch = in_doubt[start : start + batch_size]
                rest = without(model, batch)
                trial = _with_implied_sums(rest, busiest_first, solver) if tuning.presolve else rest
                try:
                    has_solution = solver.tuned(tuning).solve(trial) is not None
                except Undecided:
                    continue  # a later pass has more time, and fewer constraints
                if not has_solution:
                    model = rest
                    members = sorted(set(members) - set(batch))
                elif len(batch) == 1:
                    needed.update(batch)
            if batch_size > 1:
                batch_size //= 2
            else:
                longer = tuning.deterministic_time * GROWTH
                tuning = Tuning(presolve=True, deterministic_time=longer)
    return Conflict(members, is_minimal=needed == set(members))


def _with_implied_sums(model: CpModel, indices: list[int], solver: Solver) -> CpModel:
    """Return a copy with redundant constraints, which shorten a proof that there is no solution.

    Where it can, each ties together the earliest of these variables, such as a square's corners.
    """
    copy = model.clone()
    variables = [copy.get_int_var_from_proto_index(i) for i in indices]
    x = [variable for variable in variables if variable.domain.size() > 2]
    if x:
        stated = [*equalities.stated(copy, x), *equalities.of_permutations(copy, x)]
        equalities.add(copy, x, equalities.eliminated(stated, solver.clock))
    return copy


def require_assumptions(model: CpModel, places: adding.Places) -> dict[int, Statement]:
    """Turn each assumption into a constraint, and return the place of each constraint."""
    statements = dict(places.constraints)
    for position, index in enumerate(assumptions_to_constraints(model)):
        if position in places.assumptions:
            statements[index] = places.assumptions[position]
    return statements


# Finding the place in a user's formulation that rejects a true solution. It may be a constraint, or
# the domain of an auxiliary variable, such as a carry that cannot be large enough. To tell them
# apart, the domains are widened: if that lets the solution in, a domain is the cause.


class Rejection(NamedTuple):
    place: str
    code: str = ""  # the text of the line that is most to blame

    def __str__(self) -> str:
        return self.place


def rejection(
    model: CpModel, variables: Sequence[IntVar], values: Sequence[int], solver: Solver
) -> Rejection | None:
    """Return the place in a user's code that rules out these values, if there is one."""
    places = adding.places(model)
    for variable, value in zip(variables, values, strict=True):
        if not variable.domain.contains(value) and variable.index in places.variables:
            made_by = places.variables[variable.index]
            return Rejection(f"the domain of a variable from {made_by}", made_by.text)
        model.add(variable == value)
    if solver.solve(model) is not None:
        return None
    constraints = require_assumptions(model, places)

    auxiliaries: dict[Statement, list[int]] = defaultdict(list)  # by the statement that made them
    fixed = {variable.index for variable in variables}
    for index, statement in places.variables.items():
        if index not in fixed:
            auxiliaries[statement].append(index)
    margin = WIDENING * max(1, *map(abs, values))
    too_narrow: list[Statement] = []
    seconds = min(WIDENING_SECONDS, solver.clock.seconds_left / 2)
    # If time runs out, the constraints are judged with the domains as they are.
    with suppress(TimeLimitError), solver.clock.limited_to(seconds):
        widened, first = _first_too_narrow(model, auxiliaries, margin, solver)
        if first:
            # In "21 = 10 × carry + units", a wider domain for either variable would do.
            enough_alone = [
                statement
                for statement, indices in auxiliaries.items()
                if solver.solve(_widened(model, indices, margin)) is not None
            ]
            too_narrow = enough_alone or [first]
        model = widened

    members, is_minimal = conflict(model, solver, among=constraints)
    if not is_minimal:  # time ran out, and its last member may be innocent
        return None
    if not members:
        return Rejection("the domains of its variables")
    # The last one completes the conflict. The earlier ones mostly define its variables.
    last = constraints[members[-1]]
    if too_narrow:
        made_at = " or from ".join(map(str, too_narrow))
        place = f"the domain of a variable from {made_at}, which is too narrow for {last}"
        return Rejection(place, too_narrow[0].text)
    return Rejection(str(last), last.text)


def _first_too_narrow(
    model: CpModel, auxiliaries: dict[Statement, list[int]], margin: int, solver: Solver
) -> tuple[CpModel, Statement | None]:
    """Widen all the domains, and then put them back one statement at a time.

    Return the first model on the way that has no solution, and the statement whose domains were
    the last to be put back. That is None if even the widest model has no solution.
    """
    wide = model
    for indices in auxiliaries.values():
        wide = _widened(wide, indices, margin)
    if solver.solve(wide) is None:
        return wide, None
    for statement, indices in auxiliaries.items():
        for index in indices:
            original = model.get_int_var_from_proto_index(index)
            wide.get_int_var_from_proto_index(index).domain = original.domain
        if solver.solve(wide) is None:
            return wide, statement
    return model, None


def _widened(model: CpModel, indices: list[int], margin: int) -> CpModel:
    """Return a copy in which these variables have wider domains, as far as CP-SAT allows it.

    A divisor must stay positive, so it can grow only upward. A literal cannot grow at all.
    """
    for margin_below in (margin, 0):
        wide = model.clone()
        for index in indices:
            variable = wide.get_int_var_from_proto_index(index)
            low = variable.domain.min()
            high = variable.domain.max()
            # Booleans whose sum is 1 choose one value. With a -1 among them, they could make any.
            if (low, high) != (0, 1):
                low -= margin_below
            variable.domain = Domain(max(low, -LARGEST), min(high + margin, LARGEST))
        if not wide.validate():
            return wide
    return model
