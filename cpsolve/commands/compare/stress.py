"""The `stress` command."""

from typing import Any

from cpsolve.commands import options, subcommands
from cpsolve.commands.compare import showing
from cpsolve.commands.options import Args, Command, Parser
from cpsolve.compare.problems import ANY_MAGIC
from cpsolve.compare.program.running import Program, built
from cpsolve.compare.stress import Stress
from cpsolve.compare.trial import Judge, TimedMethod, Trial
from cpsolve.statuses import ComparisonStatus, Verdict
from cpsolve.terminal import exits, user_files
from cpsolve.terminal.console import Console
from cpsolve.text import files, shell
from cpsolve.text.phrases import counted, printable
from cpsolve.text.shell import invocation

SUMMARY = "find a small input that breaks your program or your formulation"
EXAMPLES = (
    "{} stress magic --program main.cpp",
    "{} stress magic --program examples/faulty_magic.py --seed 1",
    "{} stress digit --program ./a.out --strict --cases 500",
    "{} stress magic --method examples/exercises/wrong.py",
)


def add_options(parent: Parser) -> None:
    for parser, problem in subcommands.parsers(parent, SUMMARY, EXAMPLES):
        tested = parser.add_mutually_exclusive_group(required=True)
        tested.add_argument("--program", metavar="CMD", help="a source file or a command to test")
        text = "a file that defines formulation, to test in place of a program"
        tested.add_argument("--method", metavar="FILE.py", help=text)
        options.add_cases(parser)
        options.add_strict(parser)
        subcommands.add_any(parser, problem)
        options.add_timeout(parser, f"the judge's {problem.timeout:g}", problem.timeout)
        text = "where failing inputs go (default: counterexamples)"
        parser.add_argument("--save", default="counterexamples", metavar="DIR", help=text)
        options.add_json(parser)


def main(args: Args, console: Console) -> int:
    if args.method is not None:
        formulation = user_files.method(args.method, args.timeout)
        method = TimedMethod(args.problem, formulation, timeout=args.timeout)
        _ = method.search  # this raises an InputError if there is no such method
        return _run_test(method, args, console)
    console.watch(lambda: "building the program")
    with built(args.program, args.timeout) as program:
        return _run_test(program, args, console)


def _run_test(contender: Program | TimedMethod, args: Args, console: Console) -> int:
    """Run the stress test, report each failure and then a summary, and return the exit code."""
    judge: Judge[Any] = Judge(TimedMethod(args.problem), args.strict, args.timeout)
    stress = Stress(judge, contender, args.timeout)
    if args.json:
        console.note(f"Seed {args.seed}")
    else:
        console.result(f"Seed {args.seed}")
    console.watch(lambda: stress.progress)
    failures: list[dict[str, object]] = []
    try:
        for trial in stress.failures(args.cases, args.seed):
            failures.append(_report(trial, len(stress.trials), args, console))
    except KeyboardInterrupt:
        if args.json and failures:
            console.json(_as_json(stress, failures, args))
        raise

    if args.json:
        console.json(_as_json(stress, failures, args))
    else:
        wrong = 1 if stress.wrong else 0
        outcome = f"{len(stress.passed)} passed, {wrong} wrong, {stress.timeouts} timed out"
        console.result(f"{counted(len(stress.trials) - stress.cut_short, 'case')}: {outcome}.")
    _advise(stress, args, console)
    return exits.NO if failures else exits.OK


def _report(trial: Trial[Any], case: int, args: Args, console: Console) -> dict[str, object]:
    """Show a failure, save it, and return its JSON fields."""
    problem = args.problem
    given = problem.write_input(trial.puzzles)
    if not args.json:  # before saving, which may fail
        # No judge limits the time of a formulation, so a slow one has not failed.
        outcome = "is slow" if args.method and trial.kind == Verdict.TIMEOUT else "fails"
        shown = "\n".join(showing.first_input_lines(given))
        console.result(f"\nCase {case} {outcome}. The smallest input found:\n{shown}\n")
        console.result(showing.as_text(trial, printable(args.method or "program")))
    name = files.case_name(problem.name, args.seed, case)
    path = files.save_case(args.save, name, given, trial.expected)
    replay = _replay_command(str(path), args)
    if not args.json:
        console.result(f"Saved with its answer. To replay it:\n{replay}\n")
    return showing.as_json(trial) | {"input": given, "file": str(path), "replay": replay}


def _replay_command(path: str, args: Args) -> str:
    """Return the `compare` command that shows a saved failure again."""
    words = ["compare", args.problem.name, path]
    if args.method:
        words += ["--methods", args.method, "--time-limit", f"{args.timeout:g}"]
    else:
        words += ["--program", args.program, "--timeout", f"{args.timeout:g}"]
    if args.strict:
        words.append("--strict")
    if args.problem is ANY_MAGIC:
        words.append("--any")
    return f"{invocation()} {shell.join(words)}"


def _as_json(stress: Stress[Any], failures: list[dict[str, object]], args: Args) -> object:
    peaks = [trial.actual.peak_bytes or 0 for trial in stress.trials]
    return {
        "status": ComparisonStatus.DIFFER if failures else ComparisonStatus.AGREE,
        "seed": args.seed,
        "cases": len(stress.trials),
        "wrong": 1 if stress.wrong else 0,
        "timeouts": stress.timeouts + stress.cut_short,
        "cut_short": stress.cut_short,
        "peak_bytes": max(peaks, default=0) or None,
        "slowest": _slowest(stress, args) if stress.passed else None,
        "failures": failures,
    }


def _slowest(stress: Stress[Any], args: Args) -> dict[str, Any]:
    case, trial = max(stress.passed.items(), key=lambda item: item[1].actual.seconds or 0)
    given = args.problem.write_input(trial.puzzles)
    return {"seconds": trial.actual.seconds or 0, "case": case, "given": given}


def _advise(stress: Stress[Any], args: Args, console: Console) -> None:
    """Print the notes that help the user to read the result, and to choose the next test."""
    if stress.wrong:
        failed = args.problem.level(stress.wrong.puzzles)
        levels = {args.problem.level(trial.puzzles) for trial in stress.passed.values()}
        passed = [level.name for level in sorted(levels) if level < failed]
        if args.method and passed:
            proviso = ", where it finished" if stress.timeouts else ""
            console.note(f"The formulation is right on {', and on '.join(passed)}{proviso}.")
            console.note(
                f"It first fails on {failed.name}. That is a mistake only if it is meant for them."
            )
    elif stress.passed:
        slowest = _slowest(stress, args)
        given = " / ".join(showing.first_input_lines(slowest["given"]))
        console.note("Slowest to pass: case {case}, in {seconds:.3f} s: ".format(**slowest) + given)
    if stress.cut_short:
        cases = counted(stress.cut_short, "case")
        console.note(f"Not counted: {cases} that had less time, for a smaller one had timed out.")
    if stress.timeouts and not stress.wrong:
        _explain_timeouts(stress, args, console)
    by_case = {f" in case {case}": [trial] for case, trial in enumerate(stress.trials, 1)}
    showing.add_notes(by_case, console)
    if len(stress.passed) == len(stress.trials) and not args.strict:
        console.note(f"--strict goes further, to {args.problem.strictness}.")


def _explain_timeouts(stress: Stress[Any], args: Args, console: Console) -> None:
    """Say what the timeouts mean, for a test that found no other failure."""
    if any(trial.actual.was_waiting for trial in stress.trials):
        console.note("The program was waiting, not computing. Look for a sleep or a pause in it.")
    elif not stress.passed:
        # A much longer wait needs fewer cases, or the next test would take too long.
        advice = f"Try --timeout {max(1, 8 * args.timeout):g} --cases 20"
        if not args.method:
            advice += ", and check that the program stops at the end of its input"
        console.note(f"No case finished. {advice}.")
    elif args.method:
        console.note(
            "The formulation is slow, but every answer that it gave is right. "
            "To check the other cases, give it a longer --timeout."
        )


COMMAND = Command(SUMMARY, EXAMPLES, add_options, main)
