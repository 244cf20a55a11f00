"""Replying to each puzzle of the `magic` and `digit` commands."""

from collections.abc import Callable, Iterable
from typing import Any

from cpsolve.commands import options
from cpsolve.commands.options import Args
from cpsolve.errors import Culprit, Reason, TimeLimitError
from cpsolve.methods.method import BaseSearch
from cpsolve.statuses import SolveStatus
from cpsolve.terminal import exits, user_files
from cpsolve.terminal.console import Console
from cpsolve.text.lines import Entry


class Reply:
    """The answer to one puzzle. It is printed as it comes, or gathered into a JSON object."""

    def __init__(self, number: int, as_read: str, args: Args, console: Console) -> None:
        self.number = number
        self.fields: dict[str, Any] = {"status": SolveStatus.SOLVED}
        self.label = ""  # a labelled puzzle gets an answer on stdout, whatever its status
        self._as_read = f" (read as {as_read})" if as_read else ""
        self._args = args
        self.console = console

    def show(self, answer: object, **fields: object) -> None:
        """Print an answer, unless JSON was asked for, and keep its JSON fields."""
        self.fields |= fields
        if not self._args.json:
            self.console.result(f"{self.label}: {answer}" if self.label else str(answer))

    def show_count(self, count: int, why_none: Callable[[], Reason]) -> None:
        """Show a count. If it is 0 and a user's code or our reading may be the cause, say why."""
        at_least = count == self._args.limit
        self.show(f"at least {count}" if at_least else count, count=count, at_least=at_least)
        has_own_code = self._args.rules or user_files.is_file(self._args.method)
        if count == 0 and (has_own_code or self._as_read):
            reason = why_none()
            if reason.culprit is Culprit.FORMULATION:  # then 0 is not the puzzle's count
                self.fields |= {"status": SolveStatus.INFEASIBLE, "reason": reason.text}
            self._say_why(reason)

    def show_list(self, solutions: Iterable[tuple[str, object]], gap: str = "") -> int:
        """Show each solution, which is a pair of its text and its JSON, and return how many.

        The gap is printed between two solutions.
        """
        listed: list[object] = []
        self.fields["solutions"] = listed
        count = 0
        for count, (text, value) in enumerate(solutions, 1):
            self.show(text if count == 1 else gap + text)
            if self._args.json:
                listed.append(value)
        self.fields |= {"count": count, "at_least": count == self._args.limit}
        return count

    def impossible(self, reason: Reason, **fields: object) -> None:
        self._fail(SolveStatus.INFEASIBLE, reason=reason.text, **fields)
        self._say_why(reason)

    def out_of_time(self, error: TimeLimitError) -> None:
        self._fail(SolveStatus.UNKNOWN, reason=str(error))
        self.console.note(str(error))  # the error already names the case

    def _fail(self, status: SolveStatus, **fields: object) -> None:
        self.fields |= {"status": status, **fields}
        if self.label:
            self.show(status)

    def _say_why(self, reason: Reason) -> None:
        label = f"{self.label}: " if self.label else ""
        self.console.note(label + reason.text + self._as_read)
        if reason.culprit is Culprit.RULES:
            self.console.note("To see which rules conflict, give the same input to explain --why.")


def reply_to_each[P](
    new_search: Callable[..., BaseSearch[Any, Any]],
    entries: Iterable[Entry[P]],
    answer: Callable[[P, Reply, Any], None],
    args: Args,
    console: Console,
) -> int:
    """Call `answer` on each puzzle, and return the exit code of the worst case."""
    trace = console.note if args.trace else None
    search = options.search(new_search, args, trace=trace, verifies=True)
    clock, report = search.clock, search.report

    code = exits.OK
    for number, entry in enumerate(entries, 1):
        reply = Reply(number, entry.as_read, args, console)
        clock.restart()
        report.begin("")
        console.watch(report.status)
        try:
            answer(entry.puzzle, reply, search)
        except TimeLimitError as error:
            reply.out_of_time(error)
        if args.json:
            if args.stats:
                reply.fields["stats"] = report.take_stats(clock.lap())
            console.json(reply.fields)
        code = max(code, exits.OF_STATUS[reply.fields["status"]])
    if args.stats and not args.json:
        console.note(report.effort(clock.lap()))
    return code
