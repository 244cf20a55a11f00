"""Propagation, one constraint at a time.

A step gives CP-SAT one constraint and the domains so far, and reads back the domains that it
leaves. When a domain narrows, the other constraints on that variable wait for another turn. This
queue is the classical algorithm AC-3, but all the reasoning in a step is CP-SAT's own.
"""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel, Domain

from cpsolve.solver.sat import Solver
from cpsolve.solver.scopes import Domains, domains_of, groups_of, with_only
from cpsolve.study.notation import Formulas, is_nameless, kind_of, with_holes
from cpsolve.text.phrases import added_up, printable


class Step(NamedTuple):
    constraints: list[int]  # none if all of them acted together
    before: Domains
    after: Domains | None  # None if a domain became empty


def steps(model: CpModel, solver: Solver, shown: Collection[int], most: float) -> Iterator[Step]:
    """Yield each step that narrows a shown variable, until nothing changes or a domain is empty.

    Two constraints can narrow each other a million times. So after `most` steps, all the
    constraints act together in one. They do that at the end anyway, which may narrow a little more.
    """
    domains = domains_of(model)
    for step in Stepper(model, solver, shown).one_by_one(domains, most):
        yield step
        if step.after is None:
            return
        domains = step.after
    after = _propagated(model.clone(), range(len(domains)), domains, solver)
    if after is None or any(after[i] != domains[i] for i in shown):
        yield Step([], domains, after)


class Stepper:
    def __init__(self, model: CpModel, solver: Solver, shown: Collection[int]) -> None:
        self._groups = groups_of(model, shown)
        self._model_of = cache(lambda g: with_only(model, self._groups[g].constraints))
        self._solver = solver
        self._shown = shown

    def one_by_one(
        self, domains: Domains, most: float, changed: int | None = None
    ) -> Iterator[Step]:
        """Yield up to `most` steps. If only one variable has changed, its constraints start."""
        groups = self._groups
        due = [g for g, group in enumerate(groups) if changed is None or changed in group.variables]
        # Constraints on one variable, such as clues, go first.
        waiting = deque(sorted(due, key=lambda g: len(groups[g].variables) > 1))
        taken = 0
        while waiting and taken < most:
            g = waiting.popleft()
            constraints, variables = groups[g]
            after = _propagated(self._model_of(g), variables, domains, self._solver)
            if after is None:
                yield Step(constraints, domains, None)
                return
            narrowed = {i for i in variables if i in self._shown and after[i] != domains[i]}
            if narrowed:
                taken += 1
                yield Step(constraints, domains, after)
            domains = after
            for other, group in enumerate(groups):
                if group.variables & narrowed and other not in waiting:
                    waiting.append(other)


def _propagated(
    model: CpModel, variables: Collection[int], domains: Domains, solver: Solver
) -> Domains | None:
    """Return the domains that are left once this model has narrowed those of these variables."""
    for i in variables:
        model.get_int_var_from_proto_index(i).domain = Domain.from_flat_intervals(domains[i])
    found = with_holes(model.proto, solver.propagate(model))
    if found is None:
        return None
    return [found[i] if i in variables else domain for i, domain in enumerate(domains)]


def in_words(step: Step, proto: Any, formulas: Formulas, shown: Collection[int]) -> list[str]:
    """Return a line of text for each kind of change that the step made."""
    who = _name(step, proto, formulas)
    constraint = proto.constraints[step.constraints[0]] if len(step.constraints) == 1 else None
    if step.after is None:
        cause = constraint and why_impossible(constraint, step.before, formulas)
        return [f"{who}: {cause or 'this cannot hold with the values that are left'}"]
    changed = defaultdict(list)
    for i in sorted(shown):
        if step.after[i] != step.before[i]:
            changed[formulas.values(step.before[i]), formulas.values(step.after[i])].append(i)
    lines = []
    for (before, after), variables in changed.items():
        *others, last = (formulas.names[i] for i in variables)
        subject = f"{formulas.joined(others)} and {last} go" if others else f"{last} goes"
        lines.append(f"{subject} from {before} to {after}")
        if constraint and (cause := why_narrowed(constraint, variables[0], step, formulas)):
            lines[-1] += f", as {cause}"
    return [f"{who}: {lines[0]}", *(f"  {line}" for line in lines[1:])]


def _name(step: Step, proto: Any, formulas: Formulas) -> str:
    """Name a step's constraint. A group is named by the constraints that are like its first."""
    if not step.constraints:
        return "all the constraints together"
    first, *others = (proto.constraints[i] for i in sorted(step.constraints))
    name = printable(first.name)
    alike = [each.name for each in others if kind_of(each.name) == kind_of(first.name)]
    if alike and (number := re.search(r"-?\d+$", alike[-1])):
        return f"{name} to {number[0]}"
    if is_nameless(name):
        return f"{name} ({formulas.constraint(first)})".lstrip()
    return name


# The arithmetic behind a step of propagation, for a plain sum and for "all different". CP-SAT gives
# no reasons, so these are worked out here. One is given only if it explains the step.


def why_impossible(constraint: Any, domains: Domains, formulas: Formulas) -> str | None:
    """Return a text such as "x13 + x22 + x31 is at least 5 + 6 + 5 = 16, not 15"."""
    holder_of: dict[int, str] = {}
    for i, value in _placed(constraint, domains).items():
        if value in holder_of:
            return f"{holder_of[value]} and {formulas.names[i]} are both {value}"
        holder_of[value] = formulas.names[i]
    if not _is_plain_sum(constraint):
        return None
    variables, wanted = list(constraint.linear.vars), constraint.linear.domain[0]
    the_sum = formulas.sum((1, i) for i in variables)
    lows = [domains[i][0] for i in variables]
    highs = [domains[i][-1] for i in variables]
    if lows == highs:
        return f"{the_sum} is {added_up(*lows)}, not {wanted}"
    if sum(lows) > wanted:
        return f"{the_sum} is at least {added_up(*lows)}, not {wanted}"
    if sum(highs) < wanted:
        return f"{the_sum} is at most {added_up(*highs)}, not {wanted}"
    return f"no choice of the values that are left makes {the_sum} = {wanted}"


def why_narrowed(constraint: Any, variable: int, step: Step, formulas: Formulas) -> str | None:
    """Return a text such as "x12 is at least 15 - 2 - 9 = 4", or "2 is taken"."""
    assert step.after is not None
    before, after = step.before[variable], step.after[variable]
    if constraint.has_all_diff():
        kept = Domain.from_flat_intervals(after)
        lost = Domain.from_flat_intervals(before).intersection_with(kept.complement())
        taken = sorted(filter(lost.contains, set(_placed(constraint, step.before).values())))
        if len(taken) != lost.size():
            return "the other cells need those numbers"
        verb = "is" if len(taken) == 1 else "are"
        return f"{formulas.joined(list(map(str, taken)))} {verb} taken"
    if not _is_plain_sum(constraint):
        return None

    others = [i for i in constraint.linear.vars if i != variable]
    wanted = constraint.linear.domain[0]
    name = formulas.names[variable]
    if all(step.before[i][0] == step.before[i][-1] for i in others):
        return f"{name} is {added_up(wanted, *(-step.before[i][0] for i in others))}"
    # Only what was known before the step counts, or two cells could each explain the other.
    from_below = [wanted, *(-step.before[i][-1] for i in others)]
    from_above = [wanted, *(-step.before[i][0] for i in others)]
    bounds = [f"at least {added_up(*from_below)}"] if sum(from_below) > before[0] else []
    bounds += [f"at most {added_up(*from_above)}"] if sum(from_above) < before[-1] else []
    between = Domain(sum(from_below), sum(from_above))
    explained = Domain.from_flat_intervals(before).intersection_with(between)
    if list(explained.flattened_intervals()) == after:
        return f"{name} is {' and '.join(bounds)}"
    return f"no other value of {name} lets the sum be {wanted}"


def _is_plain_sum(constraint: Any) -> bool:
    if not constraint.has_linear() or constraint.enforcement_literal:
        return False
    linear = constraint.linear
    return len(linear.vars) > 1 and set(linear.coeffs) == {1} and len(set(linear.domain)) == 1


def _placed(constraint: Any, domains: Domains) -> dict[int, int]:
    """Return the value of each variable of an "all different" that has only one left."""
    if not constraint.has_all_diff() or constraint.enforcement_literal:
        return {}
    plain = [e.vars[0] for e in constraint.all_diff.exprs if list(e.coeffs) == [1] and not e.offset]
    return {i: domains[i][0] for i in plain if domains[i][0] == domains[i][-1]}
