"""Each question about a digit puzzle, answered by one method and then checked."""

from collections.abc import Iterator
from itertools import islice

from cpsolve.digit.dfs.reference import DepthFirst
from cpsolve.digit.puzzle import DIGITS, Puzzle, Repair, Solution, checked_solution, equation
from cpsolve.errors import WrongFormulation
from cpsolve.methods.method import DFS, BaseSearch
lazy from cpsolve.digit.solving.by_model import ByModel


class Search(BaseSearch["ByModel", DepthFirst]):
    methods = ("auto", "plain", "product", "columns", DFS)
    method_sets = frozendict(all=methods)

    def repair(self, puzzle: Puzzle) -> Repair | None:
        repair = self.engine.repair(puzzle) if puzzle.lengths_fit else None
        if repair:
            self._checked(repair.puzzle, repair.solution, DIGITS)
        if (referee := self._referee()) and (true := referee.repair(puzzle)) != repair:
            for each in filter(None, [true, repair]):  # it has miscounted one of the two puzzles
                list(self.solutions(each.puzzle, limit=2))
            answer = true.puzzle if true else "that there is none"
            raise WrongFormulation(f"{self.method.name} is wrong: the answer is {answer}")
        return repair and repair.remembering(given=puzzle)

    def count(self, puzzle: Puzzle, blanks: str = DIGITS, limit: int | None = None) -> int:
        count = self.engine.count(puzzle, blanks, limit) if puzzle.lengths_fit else 0
        of = f" of {puzzle}"
        self._verify_count(count, lambda referee: referee.count(puzzle, blanks, limit), limit, of)
        return count

    def solutions(
        self, puzzle: Puzzle, blanks: str = DIGITS, limit: int | None = None
    ) -> Iterator[Solution]:
        def lost(true: Solution) -> Exception:
            named = f"solution {equation(true)} of {puzzle}"
            place = self.by_model.rejection(puzzle, true)
            return self._has_lost(f"the {named}", place, f"The {named}")

        if puzzle.lengths_fit:
            found = self.engine.solutions(puzzle, blanks)
            own = (self._checked(puzzle, solution, blanks) for solution in islice(found, limit))
            yield from self._verified_list(
                own, lambda referee: referee.solutions(puzzle, blanks, limit), lost
            )

    values_of_solutions = solutions

    def _checked(self, puzzle: Puzzle, solution: Solution, blanks: str) -> Solution:
        return checked_solution(puzzle, solution, blanks, self.method.wrong_answer)

    def _depth_first(self) -> DepthFirst:
        return DepthFirst(self.clock, self.report, self.tree)

    def _load(self) -> ByModel:
        return ByModel(self.method, self.clock, self.report)
