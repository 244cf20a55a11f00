"""The `generate` command."""

from cpsolve.commands import options, subcommands
from cpsolve.commands.options import Args, Command, Parser
from cpsolve.terminal import exits
from cpsolve.terminal.console import Console
from cpsolve.text import files
from cpsolve.text.phrases import counted, printable

SUMMARY = "write the inputs that stress uses, with their answers"
EXAMPLES = ("{} generate magic --out test", "{} generate digit --out test --cases 20 --seed 1")


def add_options(parent: Parser) -> None:
    for parser, _ in subcommands.parsers(parent, SUMMARY, EXAMPLES):
        parser.add_argument("--out", required=True, metavar="DIR", help="for NAME.in and NAME.out")
        options.add_cases(parser)
        options.add_strict(parser)


def main(args: Args, console: Console) -> int:
    problem = args.problem
    search = problem.search()
    number = 0
    console.watch(lambda: f"case {number} of {args.cases}")
    for number, puzzles in enumerate(problem.inputs(args.cases, args.seed, args.strict), 1):
        name = files.case_name(problem.name, args.seed, number)
        given = problem.write_input(puzzles)
        files.save_case(args.out, name, given, problem.output(puzzles, search))
    cases = counted(number, "case")
    console.note(f"Wrote {cases} to {printable(args.out)}, with seed {args.seed}.")
    return exits.OK


COMMAND = Command(SUMMARY, EXAMPLES, add_options, main)
