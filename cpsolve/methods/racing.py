"""A race as the library gives it: several methods solve one puzzle, and each gets a row."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from cpsolve.errors import InputError, Refusal, TimeLimitError
from cpsolve.methods.method import BaseSearch, Method, MethodArgument
from cpsolve.run import Stats
from cpsolve.solver.race_rows import RaceRow
from cpsolve.statuses import RunStatus
from cpsolve.text.phrases import name_of, quoted
from cpsolve.usercode.function import Rules

type Methods = str | Iterable[MethodArgument]  # a word such as "all", or a list of methods

TIME_LIMIT = 10  # a race needs a limit by default, because some method may never finish


def race[S: BaseSearch[Any, Any], A](
    new_search: type[S],
    solve: Callable[[S], A | None],
    methods: Methods,
    rules: Rules,
    time_limit: float | None,
) -> list[RaceRow[A]]:
    """Return a row for each method. A bad method raises an InputError before any has run."""
    sets = new_search.method_sets
    given: Iterable[MethodArgument] = sets.get(methods, []) if isinstance(methods, str) else methods
    listed = list(given) if isinstance(given, Iterable) else []
    if not listed:
        expected = f"{', '.join(map(repr, sets))} or a list such as ['auto', 'dfs']"
        raise InputError(f"methods must be {expected}, not {quoted(methods)}")
    for method in listed:
        Method.of(method, None, new_search.methods)
    start = partial(new_search, time_limit=time_limit, rules=rules)
    return [_row(method, start, solve) for method in listed]


def _row[S: BaseSearch[Any, Any], A](
    method: MethodArgument, start: Callable[[MethodArgument], S], solve: Callable[[S], A | None]
) -> RaceRow[A]:
    name = method if isinstance(method, str) else name_of(method)
    try:
        search = start(method)
    except Refusal as refusal:
        return _create_row(name, RunStatus.UNSUPPORTED, str(refusal), Stats(), seconds=0.0)
    status = RunStatus.FINISHED
    try:
        answer: A | str | None = solve(search)
    except (TimeLimitError, Refusal) as error:
        status = RunStatus.UNSUPPORTED if isinstance(error, Refusal) else RunStatus.TIMED_OUT
        answer = str(error)
    return _create_row(name, status, answer, search.report.stats, search.clock.lap())


def _create_row[A](
    method_name: str, status: RunStatus, answer: A | str | None, stats: Stats, seconds: float
) -> RaceRow[A]:
    # The status is a plain string, so that a pickled row names no module besides its own.
    return RaceRow(method_name, status.value, answer, **stats.serialize(), seconds=seconds)
