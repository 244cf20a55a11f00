"""The `magic` command, and its input: a file, --order, --clues and the variants."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from cpsolve.commands import options
from cpsolve.commands.options import Args, Command, Parser
from cpsolve.commands.solve.reply import Reply, reply_to_each
from cpsolve.errors import InputError, TimeLimitError
from cpsolve.magic import picture, reading
from cpsolve.magic.puzzle import MAX_ORDER, Puzzle, Square, make_puzzle
from cpsolve.magic.reading import clues
from cpsolve.magic.solving.reasons import why_none
from cpsolve.magic.solving.search import Search
from cpsolve.terminal import source
from cpsolve.terminal.console import Console
from cpsolve.terminal.dialogue import Input
from cpsolve.terminal.source import STDIN
from cpsolve.text.files import write_whole
from cpsolve.text.lines import Entry
from cpsolve.text.shell import example

EXAMPLE = "echo '3 1 2 3 4 5 6 7 8 9' | {} magic"

SUMMARY = "arrange n*n integers into the smallest magic square"
EXAMPLES = (
    EXAMPLE,
    "{} magic --order 8",
    "{} magic --order 20 --any",
    "{} magic --order 4 --count --pandiagonal",
    "{} magic examples/clues.txt",
)
NOT_THE_SMALLEST = "This square is checked, but it is not proved to be the smallest."


def read(args: Args, console: Console) -> list[Entry[Puzzle]]:
    """Return the puzzle that the options describe, or one for each order of a range."""
    _check_sources(args, console)
    if args.clues is not None:
        entries = [Entry(_read_with_clues(args, console))]
    elif args.order:
        orders = args.order if isinstance(args.order, range) else [args.order]
        entries = [Entry(_normal_puzzle(order)) for order in orders]
    else:
        entries = [_read_numbers(args.file, console)]
    variants = {"pandiagonal": args.pandiagonal, "associative": args.associative}
    return [Entry(replace(entry.puzzle, **variants), entry.as_read) for entry in entries]


def _check_sources(args: Args, console: Console) -> None:
    """Refuse sources of input that do not go together, and say so if stdin will be ignored."""
    if args.file.isdigit() and not Path(args.file).exists():
        raise InputError(f"there is no file {args.file}; did you mean --order {args.file}?")
    if isinstance(args.order, range) and args.clues is not None:
        raise InputError("clues are for one order, not for a range")
    if args.order and args.file != STDIN:
        raise InputError("give either FILE or --order, not both")
    if args.file != STDIN and args.file == args.clues:
        raise InputError("the numbers and the clues need a file each; give a partial square alone")
    stdin_is_used = STDIN in (args.clues, args.output)
    if args.order and not stdin_is_used and not source.is_typed(STDIN) and source.stdin_has_data():
        console.note("--order gives the numbers, so those on stdin were not used")


def _normal_puzzle(order: int) -> Puzzle:
    """Return the puzzle whose numbers are 1 to order²."""
    return make_puzzle(range(1, order * order + 1))


def _read_numbers(path: str, console: Console) -> Entry[Puzzle]:
    entry = _read_numbers_if_any(path, console)
    if entry is None:
        raise InputError(f"{source.name_of(path)} has no numbers; try: {example(EXAMPLE)}")
    return entry


def _read_numbers_if_any(path: str, console: Console) -> Entry[Puzzle] | None:
    prompt = "Type n and then n*n integers, such as: 3  1 2 3 4 5 6 7 8 9"
    return next(Input(path, prompt, console).puzzles(reading.read_puzzle), None)


def _numbers_beside_clues(args: Args, console: Console) -> Puzzle | None:
    """Return the numbers from --order, FILE or a pipe, or None if none of those gives any."""
    if args.order:
        return _normal_puzzle(args.order)
    if args.file != STDIN:
        return _read_numbers(args.file, console).puzzle
    if args.clues == STDIN or source.is_typed(STDIN):
        return None
    entry = _read_numbers_if_any(STDIN, console)
    return entry.puzzle if entry else None


def _read_with_clues(args: Args, console: Console) -> Puzzle:
    """Return the puzzle with its clues. With no numbers, they are read as a partial square."""
    given = _numbers_beside_clues(args, console)
    can_ask_for_numbers = given is None and args.clues != STDIN and source.is_typed(STDIN)

    def with_numbers(cells: list[clues.Cell]) -> Puzzle:
        unclued = given
        if can_ask_for_numbers and clues.misfit(cells):
            unclued = _read_numbers(STDIN, console).puzzle
        if unclued is None:
            return clues.by_itself(cells)
        if unclued.clued_cells or len(unclued.numbers) != len(cells):
            raise InputError(f"expected {len(cells)} numbers, and no open cells, beside the clues")
        return clues.with_clues(unclued, cells)

    prompt = "Type the rows of clues, with * where open."
    parse = partial(reading.read_clues, given.order if given else None, with_numbers)
    puzzle = next(Input(args.clues, prompt, console).puzzles(parse), None)
    if puzzle is None:
        raise InputError(f"{source.name_of(args.clues)} has no clues")
    return puzzle


def add_options(parser: Parser) -> None:
    add_input(parser)
    text = "print any square, by the quickest means; it need not be the smallest"
    parser.add_argument("--any", action="store_true", help=text)
    options.add_solving(parser, Search.methods)


def add_input(parser: Parser, several: bool = False) -> None:
    """Add the options that give the input. With `several`, it may be a folder or a range too."""
    options.add_file(parser, several)
    add = parser.add_argument
    about = "use the numbers 1..N*N"
    if several:
        about += "; a range such as 3..8 gives a table"
    add("--order", type=_order_or_range if several else _order, metavar="N", help=about)
    add("--clues", metavar="FILE", help="a grid of given cells, with * where open")
    add("--pandiagonal", action="store_true", help="the broken diagonals must be magic too")
    add("--associative", action="store_true", help="opposite cells must all have one sum")


def main(args: Args, console: Console) -> int:
    options.check_solving(args, args.file, args.clues)
    if args.any and (args.count or args.all):
        raise InputError("--any prints one square, so it takes no --count, --all or --limit")
    return reply_to_each(Search, read(args, console), partial(_answer, args), args, console)


def _answer(args: Args, puzzle: Puzzle, reply: Reply, search: Search) -> None:
    """Count the squares of one puzzle, list them, or find the smallest, as the options ask."""
    if args.count:
        reply.show_count(search.count(puzzle, args.limit), partial(why_none, puzzle, search))
    elif args.all:
        if reply.show_list(_listed(args, puzzle, reply, search), gap="\n") == 0:
            _say_why_none(args, puzzle, reply, search)
    elif square := search.find(puzzle) if args.any else _smallest(puzzle, search):
        reply.show(square, magic_sum=square.magic_sum, rows=square.rows)
        if args.any:
            reply.fields["proved_smallest"] = False
            reply.console.note(NOT_THE_SMALLEST)
        if args.svg:
            write_whole(args.svg, picture.draw(puzzle, square))
    else:
        _say_why_none(args, puzzle, reply, search)


def _smallest(puzzle: Puzzle, search: Search) -> Square | None:
    try:
        return search.smallest(puzzle)
    except TimeLimitError as error:
        if search.can_find(puzzle):
            raise TimeLimitError(f"{error}; a square exists, and --any would print one") from None
        raise


def _listed(
    args: Args, puzzle: Puzzle, reply: Reply, search: Search
) -> Iterator[tuple[str, object]]:
    """Yield each square as text and as JSON, and draw the first."""
    for number, square in enumerate(search.solutions(puzzle, args.limit), 1):
        reply.fields["magic_sum"] = square.magic_sum
        yield str(square), square.rows
        if number == 1 and args.svg:
            write_whole(args.svg, picture.draw(puzzle, square))


def _say_why_none(args: Args, puzzle: Puzzle, reply: Reply, search: Search) -> None:
    """Report why no square exists, with the clues that conflict, and draw those if asked."""
    reason = why_none(puzzle, search)
    conflict = []
    for cell in reason.conflict:
        row, column = divmod(cell, puzzle.order)
        conflict.append({"row": row + 1, "column": column + 1, "value": puzzle.clues[cell]})
    reply.impossible(reason, conflict=conflict)
    if args.svg:
        write_whole(args.svg, picture.draw_impossible(puzzle, str(reason), reason.conflict))


def _order(text: str, least: int = 1) -> int:
    return options.whole_number(least, MAX_ORDER)(text)


def _order_or_range(text: str) -> int | range:
    """Convert "4" to 4, and "3..8" to range(3, 9)."""
    if ".." not in text:
        return _order(text)
    first_text, last_text = text.split("..", maxsplit=1)
    first = _order(first_text)
    return range(first, _order(last_text, least=first) + 1)


COMMAND = Command(SUMMARY, EXAMPLES, add_options, main)
