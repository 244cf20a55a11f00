"""A program is judged by its CPU time, and its memory is reported."""

import json
import re
import shutil
from pathlib import Path

import pytest

from cpsolve.compare.evidence import Outcome
from cpsolve.compare.program.processes import Usage
from cpsolve.compare.program.running import Meter, Program
from cpsolve.errors import Fault
from cpsolve.statuses import Verdict
from tests.support import LO_SHU, posix_only, python

SLEEPS = "import time; time.sleep(60)"
SPINS = "while True: pass"
# This asks the system for its own CPU time, so a busy computer makes no difference.
WORKS = "import time\nwhile time.process_time() < 0.2: pass"
MODES = ["--order 1", "--order 1..1", "--order 1 --methods auto", "."]


def compare(cli, code, *flags):
    Path("1.in").write_text("1 1")
    return cli("compare", "magic", "--program", python(code), *flags)


def report(cli, code, *flags):
    return json.loads(compare(cli, code, "1.in", "--json", *flags).out)


def with_child(child, parent):
    """Return code that starts a child, which is called p, and then runs the parent's code."""
    Path("child.py").write_text(child)
    start = "import subprocess, sys; p = subprocess.Popen([sys.executable, '-S', 'child.py'])"
    return f"{start}; {parent}"


@pytest.mark.parametrize(
    ("cpu_seconds_at", "stops_at", "evidence"),
    [
        (lambda t: t, 1, "it used up its 1 s of CPU time"),
        (lambda t: 2 * t, 0.5, "it used up its 1 s of CPU time"),
        (lambda t: t / 2, 2, "it used up its 1 s of CPU time"),
        (lambda t: t / 5, 5, "it used up its 1 s of CPU time"),
        (lambda t: 0.002, 3, "it was waiting, not computing: after 3 s it had used only 0.002 s"),
        (lambda t: min(t, 0.9), 3, "it was waiting, not computing: after 3 s it had used only 0.9"),
        (lambda t: t / 100, 3, "it was waiting"),
        (lambda t: max(0, t - 2.5), 3.5, "it used up its 1 s of CPU time"),
    ],
    ids=["slow", "two cores", "half a core", "starved", "idle", "then idle", "polls", "wakes late"],
)
def test_when_and_why_a_program_is_stopped(cpu_seconds_at, stops_at, evidence):
    meter = Meter(limit=1)
    for tenths in range(1, 100):
        assert not meter.is_waiting
        meter.record(tenths / 10, Usage(cpu_seconds_at(tenths / 10)))
        if meter.must_stop:
            break
    assert meter.wall_seconds == stops_at
    assert meter.why_stopped().startswith(evidence)
    assert meter.is_waiting == ("was waiting" in evidence)


@posix_only
def test_a_program_that_sleeps_past_the_timeout_passes_with_a_note(cli):
    sleeper = "sh -c 'sleep 0.6; echo 1; echo 1'"
    code, out, err = cli("compare", "magic", "--order", 1, "--timeout", 0.4, "--program", sleeper)
    assert (code, "agree" in out) == (0, True)
    assert re.search(r"by the clock, but used only 0\.0\d\d s of CPU time", err)


@posix_only
def test_a_program_that_is_idle_at_the_cap_is_waiting(cli):
    ran = cli("compare", "magic", "--order", 1, "--program", "sleep 60", "--timeout", 0.1, "--json")
    result = json.loads(ran.out)
    assert (ran.code, result["fault"]["kind"], result["waiting"]) == (1, "timeout", True)
    assert result["actual_seconds"] < 0.1 < 0.3 <= result["wall_seconds"]


@pytest.mark.parametrize("mode", MODES)
def test_each_kind_of_comparison_tells_waiting_from_slow(cli, monkeypatch, mode):
    fault = Fault(Verdict.TIMEOUT, "it used 0.002 s")
    waiting = Outcome("", 0.002, fault, wall_seconds=3, was_waiting=True)
    monkeypatch.setattr(Program, "run", lambda self, given: waiting)
    _, out, err = compare(cli, "pass", *mode.split())
    assert "it used 0.002 s" in out + err
    assert "out of time" not in out
    assert "waiting" in out or mode == "--order 1"  # that one prints only the evidence
    assert '"waiting": true' in compare(cli, "pass", *mode.split(), "--json").out


def test_a_child_that_computes_is_not_taken_for_waiting(cli):
    result = report(cli, with_child(SPINS, SLEEPS), "--timeout", 0.5)
    assert (result["fault"]["kind"], result["waiting"]) == ("timeout", False)


@pytest.mark.parametrize(
    "parent",
    ["p.wait()", "import os, time\nwhile not os.path.exists('done'): time.sleep(0.01)"],
    ids=["awaited", "left running"],
)
def test_the_time_of_children_counts(cli, parent):
    child = f"{WORKS}\nopen('done', 'w').close()"
    if parent != "p.wait()":
        child += f"\n{SLEEPS}"
    result = report(cli, with_child(child, f"print(1); print(1); {parent}"))
    assert result["status"] == "agree"
    assert result["actual_seconds"] >= 0.15


@posix_only  # Windows counts in steps of 16 ms, so it may see no time at all
def test_a_right_answer_that_took_too_long_is_a_timeout(cli, monkeypatch):
    # A program can pass the limit and end between two looks at it.
    monkeypatch.setattr(Meter, "must_stop", False)
    result = report(cli, "print(1); print(1)", "--timeout", 0.0001)
    assert result["fault"] == {"kind": "timeout", "evidence": "it used up its 0.0001 s of CPU time"}


@pytest.mark.parametrize("in_child", [False, True])
@pytest.mark.parametrize("megabytes", [30, 140])
def test_peak_memory_is_the_programs_and_not_cpsolves(cli, megabytes, in_child):
    code = f"import time; a = b'x' * {megabytes * 2**20}; time.sleep(0.1); print(1); print(1)"
    ran = compare(cli, with_child(code, "p.wait()") if in_child else code, "1.in", "--json")
    assert ran.code == (megabytes > 125)
    assert megabytes < json.loads(ran.out)["peak_bytes"] / 2**20 < megabytes + 25


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("seconds", "extra_bytes", "said"),
    [(1, 0, None), (1, 1, "it needed 126 MB"), (1.01, 0, "it took 1.01 s of CPU time")],
)
def test_a_right_answer_past_a_limit_fails(cli, monkeypatch, mode, seconds, extra_bytes, said):
    outcome = Outcome("1\n1\n", seconds, wall_seconds=1, peak_bytes=125 * 2**20 + extra_bytes)
    monkeypatch.setattr(Program, "run", lambda self, given: outcome)
    code, out, _ = compare(cli, "pass", *mode.split())
    assert code == bool(said) == (f"the answer is right, but {said}" in out)


def test_the_limits_are_those_of_the_option_and_of_the_judges_inputs(cli, monkeypatch):
    monkeypatch.setattr(Program, "run", lambda self, _: Outcome("1\n1\n", 2, wall_seconds=2))
    assert compare(cli, "pass", "1.in", "--timeout", 3).code == 0
    assert compare(cli, "pass", "1.in", "--pandiagonal").code == 0


@pytest.mark.skipif(not shutil.which("javac"), reason="it needs Java")
@pytest.mark.parametrize(("kept", "code"), [(1, 0), (30, 1)])
def test_javas_garbage_does_not_count(cli, kept, code):
    Path("Main.java").write_text(
        "public class Main { public static void main(String[] a) {"
        f"byte[][] kept = new byte[{kept}][];"
        f"for (int i = 0; i < 60; i++) kept[i % {kept}] = new byte[8 << 20];"
        'System.out.println("1\\n1"); } }'
    )
    assert (
        cli("compare", "magic", "--order", 1, "--program", "Main.java", "--timeout", 9).code == code
    )


def test_the_cpu_time_seen_while_it_ran_is_kept():
    meter = Meter(limit=1)
    meter.record(0.5, Usage(0.4))
    meter.record(0.6, Usage(0))  # a child that nobody waited for has ended
    assert meter.cpu_seconds == 0.4


def test_the_run_with_the_most_memory_is_named(cli, monkeypatch):
    outcomes = {"2": Outcome("", 0, peak_bytes=9 * 2**20), "3": Outcome(LO_SHU, 0, peak_bytes=1)}
    monkeypatch.setattr(Program, "run", lambda self, given: outcomes[given[0]])
    assert "peak memory was 9 MB at order 2.\n" in compare(cli, "pass", "--order", "2..3").err
