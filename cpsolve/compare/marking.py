"""Marking rules against a key. It is a trial in which the output is the list of all solutions."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import batched, chain, zip_longest
from types import FrameType
from typing import Any, NamedTuple

from cpsolve.compare.evidence import Outcome
from cpsolve.compare.problems import AnySearch, Problem
from cpsolve.compare.trial import Judge, TimedMethod, Trial
from cpsolve.errors import Fault, TimeLimitError
from cpsolve.solver.listing import Values
from cpsolve.statuses import Verdict
from cpsolve.text.phrases import quoted
from cpsolve.usercode.argument_list import wrap_lists
from cpsolve.usercode.confining import stopping_at
from cpsolve.usercode.function import UserCode
from cpsolve.usercode.source import Statement, install_profiler

MOST_SOLUTIONS = 10**6  # of the input, by an estimate
BATCH = 1000  # solutions that `holds` is tried on at a time
NAMING_SECONDS = 1.5  # to find the line that rejects a solution


class Listing(NamedTuple):
    solutions: list[Values]  # in order
    reason: str = ""  # why there may be more


@dataclass
class Key[P]:
    """What should be allowed: the solutions under any `rules`, for which each `holds` is true."""

    problem: Problem[P]
    rules: Sequence[UserCode]
    meanings: Sequence[UserCode]
    options: dict[str, Any]  # for the listing, such as the digits that a blank may hide
    time_limit: float | None
    listings: dict[P, Listing] = field(default_factory=dict)

    def too_many(self, puzzle: P) -> str | None:
        """Say why the puzzle will not do, if it has too many solutions to list."""
        log = self.problem.log_solutions(puzzle, **self.options)
        if log <= math.log10(MOST_SOLUTIONS):
            return None
        instead = self.problem.with_fewer_solutions(puzzle, **self.options)
        return f"the input has about 10^{log:.0f} solutions, too many to list; {instead}"

    def listing(self, puzzle: P) -> Listing:
        if puzzle not in self.listings:
            self.listings[puzzle] = self._listed(puzzle)
        return self.listings[puzzle]

    def _listed(self, puzzle: P) -> Listing:
        search: Any = self.problem.search("auto", self.time_limit, rules=self.rules or None)
        too_many = self.too_many(puzzle)
        if too_many and not self.rules:
            return Listing([], too_many)
        found: list[Values] = []
        try:
            solutions = search.values_of_solutions(puzzle, **self.options)
            # Rules may leave few of them. If not, the first may still show a difference.
            if too_many and self.time_limit is None and self._are_plenty(puzzle, search):
                return Listing(self._meant(puzzle, [next(solutions)], search), too_many)
            for batch in batched(solutions, BATCH if self.meanings else 1, strict=False):
                found += self._meant(puzzle, list(batch), search)
        except TimeLimitError as error:
            return Listing(found, str(error))
        return Listing(found)

    def _are_plenty(self, puzzle: P, search: AnySearch) -> bool:
        plenty = self.problem.quickly_counted
        return search.count(puzzle, limit=plenty, **self.options) == plenty  # type: ignore[arg-type]

    def _meant(self, puzzle: P, solutions: list[Values], search: AnySearch) -> list[Values]:
        for meaning in self.meanings:
            with stopping_at(search.clock, meaning.source, meaning.__name__):
                solutions = [each for each in solutions if self._holds(meaning, puzzle, each)]
        return solutions

    def _call_predicate(self, predicate: UserCode, puzzle: P, solution: Values) -> object:
        def reject(message: str) -> Exception:
            return predicate.source.running().refused(message)

        arguments = list(self.problem.as_arguments(puzzle, solution))
        return predicate.function(*wrap_lists(arguments, reject))

    def _holds(self, meaning: UserCode, puzzle: P, solution: Values) -> bool:
        result = self._call_predicate(meaning, puzzle, solution)
        if type(result).__name__ != "bool":  # NumPy's has this name too
            found = f"holds must return True or False, but it returned {quoted(result)}"
            raise self._returning(meaning, puzzle, solution).refused(found)
        return bool(result)

    def _returning(self, meaning: UserCode, puzzle: P, solution: Values) -> Statement:
        """Return the statement at which `holds` ends on this solution."""
        definition = meaning.definition
        lines = [definition.line]

        def note(frame: FrameType, event: str, result: object) -> None:
            if event == "return" and frame.f_code.co_filename == definition.file:
                lines.append(frame.f_lineno)

        with install_profiler(note):
            self._call_predicate(meaning, puzzle, solution)
        return meaning.source.statement(definition.file, lines[-1])

    def trial(self, rules: Sequence[UserCode], puzzle: P, time_limit: float | None) -> Trial[P]:
        """List the solutions of the rules, as far as they are the key's, and judge the list."""
        listing = self.listing(puzzle)
        if listing.reason and not listing.solutions:
            return Trial(
                "", TimedMethod(self.problem), [puzzle], Outcome(""), reason=listing.reason
            )
        problem = replace(
            self.problem,
            answer=partial(_until_it_differs, listing, self.options),
            diagnose=_first_difference,
        )
        contender = TimedMethod(problem, rules=rules, timeout=time_limit)
        judge: Judge[P] = Judge(TimedMethod(problem, rules=self.rules or None))
        (trial,) = judge.trials({"": contender}, [puzzle], Outcome(_written(listing.solutions)))
        if trial.actual.error:
            return replace(trial, fault=None, reason=str(trial.actual.error))
        return trial if trial.fault else replace(trial, reason=listing.reason)

    def rejection(self, trial: Trial[P]) -> tuple[str, str] | None:
        """Return the place that rejects the solution of a difference, and the text of its line."""
        (puzzle,) = trial.puzzles
        solution = difference(trial)
        rules = self.rules
        if trial.kind == Verdict.MISSING_SOLUTION:
            assert isinstance(trial.contender, TimedMethod)
            rules = trial.contender.search.method.rules
        else:
            for meaning in self.meanings:
                if not self._holds(meaning, puzzle, solution):
                    statement = self._returning(meaning, puzzle, solution)
                    return str(statement), statement.text
        with suppress(TimeLimitError):  # the difference stands without its line
            search = self.problem.search("auto", NAMING_SECONDS, rules=rules)
            if found := search.by_model.rejection(puzzle, solution):  # type: ignore[arg-type]
                return found.place, found.code
        return None


def difference[P](trial: Trial[P]) -> Values:
    """Return the first solution that only one side allows."""
    assert trial.fault
    return _read(trial.fault.evidence)


def _until_it_differs(
    listing: Listing, options: dict[str, Any], puzzle: Any, number: int, search: AnySearch
) -> str:
    wanted = listing.solutions if listing.reason else chain(listing.solutions, [None])
    solutions: Iterator[Values] = search.values_of_solutions(puzzle, **options)
    found = []
    for expected, solution in zip(wanted, solutions, strict=False):
        found.append(solution)
        if solution != expected:
            break
    return _written(found)


def _first_difference(puzzles: object, expected: str, actual: str, search: object) -> Fault | None:
    for wanted, found in zip_longest(expected.splitlines(), actual.splitlines()):
        if wanted != found:
            first = min(filter(None, [wanted, found]), key=_read)
            return Fault(
                Verdict.MISSING_SOLUTION if first == wanted else Verdict.EXTRA_SOLUTION, first
            )
    return None


def _written(solutions: list[Values]) -> str:
    return "".join(f"{' '.join(map(str, solution))}\n" for solution in solutions)


def _read(line: str) -> Values:
    return tuple(map(int, line.split()))
