"""The `explain` command: its options, and the choice between a model, a tree and a page."""

from importlib import import_module

from cpsolve.commands import options, subcommands
from cpsolve.commands.explain import model, tree
from cpsolve.commands.options import Args, Command, Parser
from cpsolve.errors import InputError
from cpsolve.methods.method import DEPTH_FIRST, PROPAGATE
from cpsolve.terminal import exits
from cpsolve.terminal.console import Console
from cpsolve.text import files
from cpsolve.text.phrases import printable

SUMMARY = "show the CP-SAT model for an input, or watch a search on it"
EXAMPLES = (
    "{} explain magic --order 3",
    "{} explain magic --order 4 --html search.html",
    "{} explain magic --order 3 --method rows --svg tree.svg",
    "{} explain magic examples/clues.txt --why --steps",
    "{} explain magic --order 4 --method plain --export model.pbtxt",
    "echo '7 ** 8*' | {} explain digit --method columns --full",
    "echo '2 05 10' | {} explain digit --method dfs",
)
PAGE_SECONDS = 60  # the answer is needed first, and a large input may never give one
MOST_PUZZLES = 6


def add_options(parent: Parser) -> None:
    for parser, problem in subcommands.parsers(parent, SUMMARY, EXAMPLES):
        subcommands.ADD_INPUT[problem](parser)
        options.add_method(parser, problem.search.methods)
        options.add_rules(parser)
        parser.add_argument("--full", action="store_true", help="abridge nothing")
        options.add_time_limit(parser, f"{model.WHY_SECONDS} for --why, {tree.SECONDS} for a tree")
        _add_views(parser)


def _add_views(parser: Parser) -> None:
    text = "write a page on which you can watch the searches, step by step"
    parser.add_argument("--html", metavar="FILE", help=text)
    text = "show what propagation leaves, or which constraints conflict"
    parser.add_argument("--why", action="store_true", help=text)
    text = "the same as --why, and also show propagation one constraint at a time"
    parser.add_argument("--steps", action="store_true", help=text)
    text = "write the model's proto: as text if FILE ends in txt or textproto, else binary"
    parser.add_argument("--export", metavar="FILE", help=text)
    text = "with a depth-first method, show every node of the tree's top N levels"
    parser.add_argument("--depth", type=options.whole_number(0), metavar="N", help=text)
    parser.add_argument("--svg", metavar="FILE", help="with a depth-first method, draw the tree")


def main(args: Args, console: Console) -> int:
    """Show the view that the options ask for, or refuse them if they ask for two."""
    shows_a_tree = args.depth is not None or args.svg is not None
    shows_a_model = args.why or args.steps or args.export is not None
    if args.html is not None:
        if shows_a_tree or shows_a_model or args.method != "auto":
            raise InputError("--html has its own searches, so it takes no --method or other view")
        return _write_page(args, console)
    if shows_a_tree and shows_a_model:
        raise InputError("--depth and --svg are for a tree, not for --why, --steps or --export")
    if args.method in DEPTH_FIRST and shows_a_model:
        raise InputError(f"--why, --steps and --export need a model, and {args.method} has none")
    if args.method == PROPAGATE and shows_a_model:
        args.method = "cells"  # it is that model that is propagated
    if args.method in (*DEPTH_FIRST, PROPAGATE):
        return tree.main(args, console)
    if shows_a_tree:
        raise InputError("--depth and --svg show the tree of a search, so add --method dfs")
    return model.main(args, console)


def _write_page(args: Args, console: Console) -> int:
    files.check_target(args.html, files.PAGE, [args.file, args.clues, *args.rules])
    puzzles = list(subcommands.read(args, console))
    if len(puzzles) > MOST_PUZZLES:
        raise InputError(f"--html shows up to {MOST_PUZZLES} puzzles, but there are {len(puzzles)}")
    search = options.search(args.problem.search, args, PAGE_SECONDS)
    console.watch(search.report.status)
    watching = import_module(f"cpsolve.{args.problem.name}.watching")  # it imports ortools
    page, is_solved, timeout = watching.watch(puzzles, search, args.full)
    page.save(args.html)
    console.note(f"Wrote {printable(args.html)}. Open it in a browser.")
    if timeout:
        raise timeout
    return exits.OK if is_solved else exits.NO


COMMAND = Command(SUMMARY, EXAMPLES, add_options, main)
