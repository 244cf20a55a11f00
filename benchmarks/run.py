"""Time cpsolve as whole processes, check its answers, and print a Markdown table of ratios.

F is the time to import cp_model. The exit code is 1 if an answer was wrong.
"""

import argparse
import re
import shlex
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from measure import Measured, beside_import, measure
from other_questions import (
    any_square,
    checking,
    counting_order_5,
    counting_under_rules,
    listing,
    stepping,
)
from workloads import (
    Workload,
    digit_case,
    digit_puzzles,
    judge_sized_magic,
    large_magic,
    named_cases,
    under_rules,
)

lazy from cpsolve import magic

ROOT = Path(__file__).parent.parent
PEERS = ROOT / "benchmarks" / "peers"
CLI = [sys.executable, str(ROOT / "cli.py")]

# These are the seconds after which a run is cut off. They only bound how long the benchmark takes.
CUTOFF = 240  # the default method should finish, even on a row that misses its target
OTHER_METHOD_CUTOFF = 5  # plain and dfs cannot finish many rows, and each of those costs this much
SOLVER_CUTOFF = 30  # Gecode and CPMpy try only a few rows, so they can have longer
PEER_CUTOFF = {"magic": 3, "digit": 30}  # a digit input has many cases, and a magic input has one

# One run is too noisy to find the slowest input, so this many of the slowest are timed again.
SLOWEST_INPUTS = 5
REPEATS = 3  # noise only ever adds time, so the best of a few runs is kept

COLUMNS = ["cpsolve", "plain", "dfs", "peer", "Gecode", "CPMpy", "F", "Ratio", "Target", "MB"]


class Timed(NamedTuple):
    run: Measured
    given: str  # its input


class Benchmark:
    def __init__(self, peers: dict[str, list[str]], quick: bool, alone: bool) -> None:
        self.peers = peers
        self.quick = quick
        self.alone = alone or quick  # whether to leave out plain and dfs
        self.wrong: list[str] = []

    def slowest_first(self, command: list[str], work: Workload, cutoff: float) -> list[Timed]:
        """Run and check each input once, and return the runs with the slowest first."""
        is_cpsolve = command[:2] == CLI
        timed = []
        for given, answer in work.inputs:
            if answer == "" and not is_cpsolve:  # the judge promises its programs a square
                continue
            run = measure(command, given, cutoff)
            self.check(run, work, answer, f"{work.name}: {shlex.join(command)}")
            timed.append(Timed(run, given))
        return sorted(timed, key=lambda each: each.run.seconds, reverse=True)

    def slowest(self, command: list[str], work: Workload, cutoff: float) -> Measured:
        return self.slowest_first(command, work, cutoff)[0].run

    def check(self, run: Measured, work: Workload, answer: str, label: str) -> None:
        """Record the label if the run finished with a wrong answer."""
        if run.output is not None and not work.is_right(run.output, answer):
            self.wrong.append(label)

    def default_method(self, command: list[str], work: Workload) -> tuple[Measured, float]:
        """Return the run that is slowest when measured in F, together with its F."""
        answers = dict(work.inputs)
        inputs = list(answers)
        if len(inputs) > 1:
            inputs = [each.given for each in self.slowest_first(command, work, CUTOFF)]
        how_many = 1 if self.quick else SLOWEST_INPUTS
        repeats = 1 if self.quick else REPEATS
        by_ratio = {}
        for given in inputs[:how_many]:
            run, f = beside_import(command, given, CUTOFF, repeats)
            self.check(run, work, answers[given], work.name)
            by_ratio[run.seconds / f] = (run, f)
        return by_ratio[max(by_ratio)]

    def row(self, work: Workload) -> list[str]:
        """Time everything that can run a workload, and return the cells of its row."""
        command = [*CLI, *shlex.split(work.arguments)]
        ours, f = self.default_method(command, work)
        plain = self.other_method(command, "plain", work)
        dfs = self.other_method(command, "dfs", work)
        peer = self.peer(work)
        gecode = self.solver(self.peers["gecode"], work)
        cpmpy = self.solver(self.peers["cpmpy"], work)

        if work.against_peer:
            unit = "× peer"
            unit_seconds = peer.seconds if peer else None
        else:
            unit = "F"
            unit_seconds = f
        ratio = "-"
        if unit_seconds:
            multiple = ours.seconds / unit_seconds
            ratio = f"{multiple:.2f} {unit}"
            if multiple > work.target:
                ratio += " MISSED"
        times = [_seconds(run) for run in (ours, plain, dfs, peer, gecode, cpmpy)]
        target = f"{work.target:g} {unit}"
        return [work.name, *times, f"{f:.2f}", ratio, target, f"{ours.megabytes:.0f}"]

    def other_method(self, command: list[str], method: str, work: Workload) -> Measured | None:
        needs_a_model = "--rules" in command or "--why" in command
        if self.alone or (needs_a_model and method == "dfs"):
            return None
        return self.slowest([*command, "--method", method], work, OTHER_METHOD_CUTOFF)

    def peer(self, work: Workload) -> Measured | None:
        problem = work.arguments.split()[0]
        if not work.peer_can_run or not self.peers[problem]:
            return None
        return self.slowest(self.peers[problem], work, PEER_CUTOFF[problem])

    def solver(self, command: list[str], work: Workload) -> Measured | None:
        counts_with_cpmpy = "--count" in work.solver_arguments and command is self.peers["cpmpy"]
        if not command or not work.for_solvers or counts_with_cpmpy:
            return None
        return self.slowest([*command, *work.solver_arguments], work, SOLVER_CUTOFF)

    def scaling(self) -> str:
        """Return a sentence on how time and memory grow with the number of digit cases."""
        given, _ = digit_case("judge")
        cases = given.removesuffix("0\n")
        once = measure([*CLI, "digit"], cases, CUTOFF)
        tenfold = measure([*CLI, "digit"], cases * 10, CUTOFF)
        return (
            f"Ten times digit-judge takes {tenfold.seconds / once.seconds:.1f} times as long, "
            f"in {tenfold.megabytes:.0f} MB against {once.megabytes:.0f}."
        )

    def order_4_total(self) -> str:
        """Return a sentence that compares the library with the peer on the cases of order 4.

        Call this last. It imports ortools, and on Linux a child's peak memory starts at ours.
        """
        cases = named_cases("magic-judge.jsonl").values()
        inputs = [given for given, answer in cases if answer and given.split()[0] == "4"]
        if self.quick:
            inputs = inputs[::8]
        peer = [measure(self.peers["magic"], given, PEER_CUTOFF["magic"]) for given in inputs]
        magic.solve([1])  # imports ortools
        started = time.perf_counter()
        for given in inputs:
            magic.solve([int(word) for word in given.split()[1:]])
        ours = time.perf_counter() - started
        theirs = sum(run.seconds for run in peer)
        return (
            f"{len(inputs)} solvable order-4 cases take {ours:.2f} s through the library and the "
            f"peer {theirs:.1f} s: {theirs / ours:.0f} times as fast. The peer takes "
            f"over a second on {sum(run.seconds > 1 for run in peer)} of them."
        )


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield a workload for each row of the table."""
    yield from judge_sized_magic(quick)
    yield from large_magic()
    yield from under_rules()
    yield from any_square()
    yield from checking()
    yield from listing()
    yield from counting_order_5()
    yield from counting_under_rules()
    yield from stepping()
    yield from digit_puzzles(quick)


def _seconds(run: Measured | None) -> str:
    if run is None:
        return "-"
    if run.output is None:
        return f"> {run.seconds:g}"
    return f"{run.seconds:.3f}" if run.seconds < 0.01 else f"{run.seconds:.2f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--magic", default="", metavar="CMD", help="a peer program for P1406")
    parser.add_argument("--digit", default="", metavar="CMD", help="a peer program for UVa 12107")
    parser.add_argument("--gecode", action="store_true", help="time MiniZinc with Gecode too")
    parser.add_argument("--cpmpy", metavar="PYTHON", help="time CPMpy too, which this Python has")
    parser.add_argument("--only", default="", metavar="PATTERN", help="rows whose names match")
    parser.add_argument("--alone", action="store_true", help="leave out plain and dfs")
    parser.add_argument("--quick", action="store_true", help="about a minute; default method only")
    args = parser.parse_args()
    peers = {"magic": shlex.split(args.magic), "digit": shlex.split(args.digit)}
    peers["gecode"] = [sys.executable, str(PEERS / "with_gecode.py")] if args.gecode else []
    peers["cpmpy"] = [args.cpmpy, str(PEERS / "with_cpmpy.py")] if args.cpmpy else []
    benchmark = Benchmark(peers, args.quick, args.alone)

    print(f"| Input | {' | '.join(COLUMNS)} |")
    print("|---|" + "--:|" * len(COLUMNS))
    for work in workloads(args.quick):
        if args.quick and not work.quick:
            continue
        if re.search(args.only, work.name):
            print(f"| {' | '.join(benchmark.row(work))} |", flush=True)
    if not args.only:
        print(f"\n{benchmark.scaling()}")
    if peers["magic"] and not args.only:
        print(f"\n{benchmark.order_4_total()}")
    for wrong in benchmark.wrong:
        print(f"wrong answer: {wrong}", file=sys.stderr)
    return 1 if benchmark.wrong else 0


if __name__ == "__main__":
    sys.exit(main())
