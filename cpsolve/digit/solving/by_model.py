"""CP-SAT's answers, from the formulation that is chosen for each shape."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from math import comb

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.digit import textbook
from cpsolve.digit.puzzle import (
    BLANK,
    DIGITS,
    Puzzle,
    Repair,
    Solution,
    checked_solution,
    equation,
    names_of,
)
from cpsolve.digit.solving.custom import OwnCounter
from cpsolve.digit.solving.formulations import prepare
from cpsolve.methods.method import Method
from cpsolve.run import Clock, Report
from cpsolve.solver.listing import Tally, ascending
from cpsolve.solver.sat import Solver
from cpsolve.study.conflict import Rejection, rejection
from cpsolve.study.notation import describe
from cpsolve.study.why import LAYOUTS, Why, why
from cpsolve.text.phrases import counted

# Solutions to sort at a time. On `2** 3** *****`, batches of 500, 1,000 and 2,000 gave the first
# solution after 0.06, 0.07 and 0.11 s, and all 8,291 after 0.73, 0.56 and 0.42 s.
BATCH = 1000
# A limit on space: the shapes whose models and pruners are kept. The judge's puzzles have 8.
MAX_SHAPES = 16

SHOWN = 3  # candidates of each outcome, so that a trace stays short enough to read
OUTCOMES = ("0 solutions", "1 solution", "2+ solutions")


class ByModel:
    def __init__(self, method: Method, clock: Clock, report: Report) -> None:
        self._method = method
        self._report = report
        self._solver = Solver(clock, report, method.user_code)
        self._prepared = lru_cache(MAX_SHAPES)(partial(prepare, method, self._solver, report.trace))

    def repair(self, puzzle: Puzzle) -> Repair | None:
        """Run the textbook loop, with a trace, and with the pruner if the formulation has one."""
        name, counter, pruner, left_out = self._prepared(puzzle.all_blank())
        self._report.chose(name, left_out)
        # Partial products, or a user's code, can rule out a whole shape. The loop would take ages.
        if puzzle.partials or self._method.user_code:
            any_solution = counter.up_to(1, puzzle) or counter.up_to(1, puzzle.all_blank())
            if not any_solution:
                return None
        trace = RepairTrace(pruner.candidates if pruner else textbook.edited, self._report)

        def on_count(candidate: Puzzle, found: list[Solution]) -> None:
            trace.counted(candidate, found)
            if pruner:
                pruner.remember(found)

        return textbook.repair(puzzle, counter.up_to, trace.candidates, on_count)

    def count(self, puzzle: Puzzle, blanks: str, limit: int | None) -> int:
        tally = Tally(limit, self._report)

        def visit(solution: Solution) -> bool:
            self._check_own(puzzle, solution, blanks)
            return tally.add()

        self._solver.each_solution(*self.model_for(puzzle, blanks), visit)
        return tally.total

    def solutions(self, puzzle: Puzzle, blanks: str) -> Iterator[Solution]:
        """Yield the solutions in lexicographic order."""
        counter = self._prepared(puzzle.all_blank()).counter

        def up_to(limit: int, part: Puzzle) -> list[Solution]:
            found = counter.up_to(limit, part, blanks)
            for solution in found:
                self._check_own(part, solution, blanks)
            return found

        return ascending(puzzle, up_to, partial(Puzzle.fill_first_blank, digits=blanks), BATCH)

    def model_for(self, puzzle: Puzzle, blanks: str = DIGITS) -> tuple[CpModel, list[IntVar]]:
        return self._prepared(puzzle.all_blank()).counter.model_for(puzzle, blanks)

    def laid_out_model(self, puzzle: Puzzle, blanks: str) -> tuple[CpModel, list[IntVar]]:
        """Return what `model_for` does, and let `cpsolve.explain` show its digits as on paper."""
        counter = self._prepared(puzzle.all_blank()).counter
        model, numbers = counter.model_for(puzzle, blanks)
        if not isinstance(counter, OwnCounter):
            LAYOUTS[model] = _as_on_paper(puzzle, counter.digits)
        return model, numbers

    def up_to_two(self, puzzle: Puzzle) -> list[Solution]:
        return self._prepared(puzzle.all_blank()).counter.up_to(2, puzzle)

    def explain(self, puzzle: Puzzle, full: bool) -> tuple[CpModel, str]:
        """Return the puzzle's model and a description of it."""
        model, _ = self.model_for(puzzle)
        name = self._prepared(puzzle.all_blank()).name
        each = "gets a model of its own" if self._method.formulation else "sets the digits' domains"
        use = f"None. Each candidate {each}, and its solutions are counted up to two."
        return model, f"Formulation: {name}, for {puzzle}\n\n{describe(model, full, use=use)}"

    def why(self, puzzle: Puzzle, full: bool, with_steps: bool) -> Why:
        """Show what propagation leaves of each digit, and a conflict if there is no solution."""
        # The clues are added to the model below, so it must not be the one that is shared.
        fresh = prepare(self._method, self._solver, self._report.trace, puzzle.all_blank())
        counter = fresh.counter
        if isinstance(counter, OwnCounter):
            model, values = counter.model_for(puzzle)
            named = list(zip(names_of(puzzle.shape), values, strict=True))
            return why(model, self._solver, full, named, with_steps)
        # The clues are constraints here, not domains, so that a conflict can leave some out.
        for digits, word in zip(counter.digits, puzzle.words, strict=True):
            for digit, shown in zip(reversed(digits), word, strict=True):
                if shown != BLANK:
                    counter.model.add(digit == int(shown)).with_name(f"clue {digit}")
        layout = _as_on_paper(puzzle, counter.digits)
        return why(counter.model, self._solver, full, layout, with_steps)

    def rejection(self, puzzle: Puzzle, solution: Solution) -> Rejection | None:
        """Name what rejects a true solution in a user's formulation, or return None."""
        return rejection(*self.model_for(puzzle), solution, self._solver)

    def _check_own(self, puzzle: Puzzle, solution: Solution, blanks: str) -> None:
        """Raise an error if a user's formulation gave numbers that do not solve the puzzle."""
        if self._method.formulation:
            checked_solution(puzzle, solution, blanks, self._method.wrong_answer)


def _as_on_paper(puzzle: Puzzle, numbers: list[list[IntVar]]) -> list[list[IntVar | str]]:
    """Lay out the digits as a table: a row for each number, with its name first."""
    rows: list[list[IntVar | str]] = []
    names = names_of(puzzle.shape)
    for name, digits, shift in zip(names, numbers, puzzle.shifts, strict=True):
        left = [""] * (puzzle.width - shift - len(digits))
        right = [""] * shift
        rows.append([name, *left, *reversed(digits), *right])
    return rows


class RepairTrace:
    def __init__(self, candidates: Callable[[str, int], Iterable[str]], report: Report) -> None:
        self._candidates = candidates
        self._report = report
        self._size = ""
        self._outcomes: Counter[int] = Counter()  # candidates by their number of solutions

    def candidates(self, text: str, edits: int) -> Iterator[str]:
        """Announce the number of edits, yield its candidates, and sum up if all of them fail."""
        total = how_many_edited(len(text), edits)
        self._size = counted(edits, "edit")
        self._outcomes = Counter()
        self._report.progress = f"trying {self._size}"
        self._report.trace(f"{self._size}: {counted(total, 'candidate')}")
        yield from self._candidates(text, edits)
        if total > 1:
            self._summarize(skipped=total - self._outcomes.total())

    def counted(self, candidate: Puzzle, found: list[Solution]) -> None:
        """Record a candidate's solutions, and show it if it is among the first of its outcome."""
        self._report.progress = f"trying {self._size}, at {candidate}"
        self._outcomes[len(found)] += 1
        if len(found) == 1 and self._outcomes.total() > 1:
            self._summarize(skipped=0)
        if self._outcomes[len(found)] <= SHOWN:
            solutions = ", ".join(map(equation, sorted(found)))
            self._report.trace(f"  {candidate}  {OUTCOMES[len(found)]}  {solutions}".rstrip())

    def _summarize(self, skipped: int) -> None:
        totals = {
            "with 0 solutions": self._outcomes[0],
            "with 2+": self._outcomes[2],
            "settled without a count": skipped,
        }
        told = ", ".join(f"{n:,} {how}" for how, n in totals.items() if n)
        self._report.trace(f"  in all: {told}")


def how_many_edited(length: int, edits: int) -> int:
    """Count the candidates of a text. Each edit has ten other symbols to choose from."""
    return 0 if edits < 0 else comb(length, edits) * int(10**edits)
