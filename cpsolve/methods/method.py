"""The method that a call asks for, and what both problems' searches do with it."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, ClassVar, Self

from cpsolve.errors import InputError, Refusal, SolverError, TimeLimitError, WrongFormulation
from cpsolve.run import Clock, Report, Trace
from cpsolve.study.tree.record import Tree
from cpsolve.text.phrases import counted, name_of, quoted
from cpsolve.usercode.function import Rules, UserCode, UserFunction

BRUTE = "brute"
ROWS = "rows"
DFS = "dfs"  # the reference search
DEPTH_FIRST = (BRUTE, ROWS, DFS)  # the methods that have no model
PROPAGATE = "propagate"  # it has both a model and a tree

type MethodArgument = str | UserFunction


@dataclass(frozen=True)
class Method:
    name: str = "auto"
    formulation: UserCode | None = None  # if it is the user's own
    rules: tuple[UserCode, ...] = ()

    @staticmethod
    def of(method: MethodArgument, rules: Rules, known: Sequence[str]) -> Method:
        """Return the method that these arguments ask for, or raise an InputError."""
        given: list[Any] = [] if rules is None else [rules]
        if isinstance(rules, list | tuple):
            given = list(rules)
        if not all(map(callable, given)):
            raise InputError(f"rules must be a function or a list of them, not {quoted(rules)}")
        codes = tuple(map(UserCode.of, given))
        if callable(method):
            return Method(name_of(method), UserCode.of(method), codes)
        if not isinstance(method, str) or method not in known:
            names = ", ".join(known)
            raise InputError(f"method must be a function or one of {names}, not {quoted(method)}")
        if rules and method in DEPTH_FIRST:
            raise Refusal(f"the {method} method has no model to add rules to", "takes no rules")
        return Method(method, rules=codes)

    @property
    def has_model(self) -> bool:
        return self.user_code is not None or self.name not in DEPTH_FIRST

    @property
    def user_code(self) -> UserCode | None:
        """Return the user's function that is the last to touch a model, if there is one."""
        return self.rules[-1] if self.rules else self.formulation

    def wrong_answer(self, evidence: str, answer: object) -> SolverError:
        """Return the error to raise, which blames the formulation if that is the user's."""
        if self.formulation:
            return WrongFormulation(f"{self.name} gives {evidence}", answer)
        return SolverError(f"the search returned {evidence}")


class BaseSearch[M, D](ABC):
    """A method at work on one clock. Its engine is CP-SAT, `M`, or a depth-first search, `D`."""

    methods: ClassVar[Sequence[str]]
    method_sets: ClassVar[frozendict[str, Sequence[str]]]  # words that stand for several methods

    def __init__(
        self,
        method: MethodArgument = "auto",
        time_limit: float | None = None,
        trace: Trace | None = None,
        rules: Rules = None,
        verifies: bool = False,
    ) -> None:
        """With `verifies`, the default method checks each answer of a user's formulation."""
        self._verifies = verifies
        self.method = Method.of(method, rules, self.methods)
        self.report = Report(trace)
        self.clock = Clock(time_limit, self.report.status)
        self.tree: Tree | None = None  # if it is set, a depth-first search is recorded in it
        self._by_model: M | None = None

    def using(self, method: Method) -> Self:
        """Return a search by another method, on the same clock and report."""
        other = copy(self)
        other.method = method
        other._by_model = None
        return other

    def conclude(self, why_none: Callable[[], object], found: bool) -> None:
        """End a library call's trace. Finding the reason takes more search, so only if asked."""
        if self.report.is_traced:
            effort = self.report.effort(self.clock.lap())
            if not found:
                self.report.trace(str(why_none()))
            self.report.trace(effort)

    def concluding[A](self, solutions: Iterable[A], why_none: Callable[[], object]) -> Iterator[A]:
        solution = None
        for solution in solutions:
            yield solution
        self.conclude(why_none, found=solution is not None)

    def _referee(self) -> Self | None:
        """Return the search that checks a formulation, if one should. Its effort is not ours."""
        if not (self._verifies and self.method.formulation):
            return None
        self.report.progress = f"checking the answer of {self.method.name} by the default method"
        referee = self.using(Method(rules=self.method.rules))
        referee.report = Report()
        return referee

    def _verify_count(
        self, count: int, ask: Callable[[Self], int], limit: int | None, of: str = ""
    ) -> None:
        """Give the true count if a formulation has another, as it may by breaking symmetry."""
        if (referee := self._referee()) and (true_count := ask(referee)) != count:
            at_least = "at least " if true_count == limit else ""
            own = f"{count} is the count of the model in {self.method.name}"
            warnings.warn(f"{own}; the true count{of} is {at_least}{true_count}", stacklevel=4)

    def _verified_list[A](
        self, own: Iterable[A], ask: Callable[[Self], Iterable[A]], lost: Callable[[A], Exception]
    ) -> Iterator[A]:
        """Yield our solutions. They are checked, so where the true one differs, that is lost."""
        referee = self._referee()
        pairs = zip_longest(own, ask(referee)) if referee else ((each, each) for each in own)
        count = 0
        try:
            for count, (solution, true) in enumerate(pairs, 1):
                if solution != true:
                    raise lost(true)
                self.report.progress = f"{count:,} listed"
                yield solution
        except TimeLimitError as error:
            self.report.progress = f"the list is unfinished after {counted(count, 'solution')}"
            raise error if error.is_in_users_code else self.clock.out_of_time() from None

    def _has_lost(self, solution: str, place: object, subject: str) -> WrongFormulation:
        blame = f", which is rejected by {place}" if place else ""
        message = f"{self.method.name} is wrong: it has lost {solution}{blame}"
        cause = f"{subject} is rejected by {place}." if place else ""
        return WrongFormulation(message, cause=cause)

    @property
    def engine(self) -> M | D:
        has_a_tree = self.method.name in (*DEPTH_FIRST, PROPAGATE) and not self.method.formulation
        return self._depth_first() if has_a_tree else self.by_model

    @property
    def by_model(self) -> M:
        if self._by_model is None:
            with self.clock.paused():
                self._by_model = self._load()
        return self._by_model

    @abstractmethod
    def _depth_first(self) -> D:
        """Return the depth-first search that the method names."""

    @abstractmethod
    def _load(self) -> M:
        """Import ortools only now, since that takes longer than most puzzles take to solve."""
