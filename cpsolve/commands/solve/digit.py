"""The `digit` command, and its input: a file, a pipe or the keyboard."""

from collections.abc import Iterable, Iterator
from functools import partial

from cpsolve.commands import options
from cpsolve.commands.options import Args, Command, Parser
from cpsolve.commands.solve.reply import Reply, reply_to_each
from cpsolve.digit import picture, reading
from cpsolve.digit.puzzle import DIGITS, Puzzle, Repair, checked_blanks
from cpsolve.digit.reading.choice import Options
from cpsolve.digit.solving.reasons import why_no_repair, why_no_solution
from cpsolve.digit.solving.search import Search
from cpsolve.errors import InputError
from cpsolve.run import Clock
from cpsolve.terminal import source
from cpsolve.terminal.console import Console
from cpsolve.terminal.dialogue import Input
from cpsolve.text.files import write_whole
from cpsolve.text.lines import Entry, SourceLine
from cpsolve.text.shell import example

EXAMPLE = "echo '** ** ***' | {} digit"

SUMMARY = "edit a masked multiplication until it has exactly one solution"
EXAMPLES = (
    EXAMPLE,
    "echo '7 x ** = 8*' | {} digit --all",
    "{} digit examples/long.txt --count",
    "{} digit examples/primes.txt --all --blanks 2357",
)


def read(args: Args, console: Console) -> Iterator[Entry[Puzzle]]:
    """Yield the puzzles: typed ones as they come, and a file's once all of it is checked."""
    to_repair = not (args.count or args.all or getattr(args, "against", None))
    clock = Clock(args.time_limit, lambda: "the input is not read yet")
    settings = Options(clock, to_repair, has_rules=bool(args.rules))

    def parse(lines: Iterable[SourceLine], may_go_on: bool) -> Iterator[Entry[Puzzle]]:
        clock.restart()  # reading may need a search, so each puzzle gets the full time limit
        if source.is_typed(args.file):
            lines = reading.finished(list(lines), may_go_on)
        for entry in reading.read_puzzles(lines, settings):
            yield entry
            clock.restart()

    prompt = "Type a puzzle on each line, such as 7 ** 8*, and 0 to end."
    entry = None
    for entry in Input(args.file, prompt, console).puzzles(parse, reading.has_end):
        yield entry
    if entry is None:
        raise InputError(f"{source.name_of(args.file)} has no puzzle; try: {example(EXAMPLE)}")


def add_options(parser: Parser) -> None:
    options.add_file(parser)
    help_text = "with --count or --all, the digits that a blank may hide"
    parser.add_argument("--blanks", metavar="DIGITS", help=help_text)
    options.add_solving(parser, Search.methods)


def main(args: Args, console: Console) -> int:
    """Answer each puzzle, draw them all in one picture if asked, and return the exit code."""
    options.check_solving(args, args.file)
    if args.blanks is not None and not (args.count or args.all):
        raise InputError("--blanks goes with --count or --all")
    blanks = DIGITS if args.blanks is None else checked_blanks(args.blanks)
    cases: list[tuple[Puzzle, Reply]] = []
    repairs: dict[int, Repair] = {}  # by the number of the case

    def listed(puzzle: Puzzle, reply: Reply, search: Search) -> Iterator[tuple[str, object]]:
        """Yield each solution as text and as JSON, and keep the first for the picture."""
        for solution in search.solutions(puzzle, blanks, args.limit):
            repairs.setdefault(reply.number, Repair(puzzle, 0, solution))
            yield " ".join(map(str, solution)), solution

    def answer(puzzle: Puzzle, reply: Reply, search: Search) -> None:
        """Count the solutions of one puzzle, list them, or repair it, as the options ask."""
        reply.label = search.report.label = f"Case {reply.number}"
        reply.fields |= {"case": reply.number, "input": str(puzzle)}
        search.report.trace(f"{reply.label}: {puzzle}")
        if args.svg:
            cases.append((puzzle, reply))
        why_none = partial(why_no_solution, puzzle, search, blanks)
        if args.count:
            reply.show_count(search.count(puzzle, blanks, args.limit), why_none)
        elif args.all:
            if reply.show_list(listed(puzzle, reply, search)) == 0:
                reply.impossible(why_none())
        elif repair := search.repair(puzzle):
            repairs[reply.number] = repair
            edited = str(repair.puzzle)
            reply.show(edited, puzzle=edited, edits=repair.edits, solution=repair.solution)
        else:
            reply.impossible(why_no_repair(puzzle, search))

    code = reply_to_each(Search, read(args, console), answer, args, console)
    if args.svg:
        drawn = [
            picture.Case(reply.label, puzzle, repairs.get(reply.number, reply.fields["status"]))
            for puzzle, reply in cases
        ]
        write_whole(args.svg, picture.draw(drawn))
    return code


COMMAND = Command(SUMMARY, EXAMPLES, add_options, main)
