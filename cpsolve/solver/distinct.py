"""Listing each solution once, when a user's model has variables that the answer does not fix.

The decisions are the variables that make the answer, such as the cells. CP-SAT lists assignments of
all the variables, so one loose slack variable can repeat a solution a million times. Excluding each
solution and solving again is right, but slow. So pin the variables that are seen to be loose, list
what is left in one go, exclude what was found, and try again with no pins. The work ends only when
a search with no pins ends by itself, so nothing is missed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.solver.listing import Values

MOST_EXCLUDED = 100  # with more, the model is split in two, so that no search has a long table
MOST_HELD = 50_000  # solutions from one search, which bounds the memory

type Read = Callable[[IntVar], int]  # gives a variable's value in the present assignment
type Enumerate = Callable[[CpModel, Callable[[Read], bool]], None]
type Pins = dict[int, int]  # a value for each loose variable, by its index


@dataclass
class Part:
    """A model that has some of the solutions, with those of them that have been shown."""

    model: CpModel
    shown: list[Values]


@dataclass
class Findings:
    """What one search found."""

    solutions: set[Values] = field(default_factory=set)
    loose: Pins = field(default_factory=dict)
    is_finished: bool = True  # whether the search ended by itself


class Distinct:
    def __init__(
        self, each: Enumerate, decisions: Sequence[IntVar], enough: Callable[[Values], bool]
    ) -> None:
        self._each = each
        self._decisions = decisions
        self._enough = enough
        self._has_enough = False

    def search(self, model: CpModel) -> None:
        """Show `enough` each solution once, until it returns True."""
        parts = [Part(model, [])]
        while parts and not self._has_enough:
            part = parts.pop()
            is_exhausted = self._search(part)
            if not is_exhausted and not self._has_enough:
                parts += self._halves(part)

    def _search(self, part: Part) -> bool:
        """Show more of the part's solutions, and return True if it is proved to have no others."""
        pins: Pins = {}
        while len(part.shown) <= MOST_EXCLUDED and not self._has_enough:
            model = part.model.clone()
            model.add_forbidden_assignments(self._decisions, part.shown)
            for index, value in pins.items():
                model.add(model.get_int_var_from_proto_index(index) == value)
            findings = self._list(model)
            part.shown += sorted(findings.solutions)
            if not findings.is_finished:
                pins |= findings.loose
            elif pins:
                pins = {}  # they may have hidden some solutions
            else:
                return True
        return False

    def _list(self, model: CpModel) -> Findings:
        """Show solutions until one comes for the third time, which shows what is loose."""
        findings = Findings()
        second_time: dict[Values, list[int]] = {}  # the whole assignment of each repeat
        indices = range(len(model.proto.variables))
        variables = [model.get_int_var_from_proto_index(index) for index in indices]

        def visit(read: Read) -> bool:
            solution = tuple(map(read, self._decisions))
            if solution not in findings.solutions:
                findings.solutions.add(solution)
                self._has_enough = self._enough(solution)
                if self._has_enough or len(findings.solutions) == MOST_HELD:
                    findings.is_finished = False
            elif solution not in second_time:
                second_time[solution] = [read(variable) for variable in variables]
            else:
                for variable, before in zip(variables, second_time[solution], strict=True):
                    if read(variable) != before:
                        findings.loose[variable.index] = read(variable)
                findings.is_finished = False
            return not findings.is_finished

        self._each(model, visit)
        return findings

    def _halves(self, part: Part) -> list[Part]:
        """Split a part on the first decision that differs among the solutions shown."""
        columns = [sorted(set(column)) for column in zip(*part.shown, strict=True)]
        i = next(i for i, values in enumerate(columns) if len(values) > 1)
        middle = columns[i][len(columns[i]) // 2]
        below = Part(part.model.clone(), [each for each in part.shown if each[i] < middle])
        above = Part(part.model.clone(), [each for each in part.shown if each[i] >= middle])
        below.model.add(self._decisions[i] < middle)
        above.model.add(self._decisions[i] >= middle)
        return [above, below]
