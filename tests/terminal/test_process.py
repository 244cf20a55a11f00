"""What only a real process shows: signals, pipes, terminals and imports."""

import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import CLI, EXAMPLES, LO_SHU, ROOT, posix_only

PATIENCE = 30  # only ever reached by a failing test


def without_ortools(*argv, stdin=""):
    code = (
        "import sys; sys.modules['ortools'] = None; from cpsolve.__main__ import launch; launch()"
    )
    command = [sys.executable, "-c", code, *argv]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=ROOT)


class Terminal:
    def __init__(self, *argv):
        self.master, slave = os.openpty()
        self.process = subprocess.Popen(
            [*CLI, *argv],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=os.environ | {"TERM": "vt100", "INPUTRC": os.devnull},
            # A test run in the background would pass on its ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def shows(self, text, after_typing=""):
        os.write(self.master, after_typing.encode())
        seen = b""
        while text.encode() not in seen and select.select([self.master], [], [], PATIENCE)[0]:
            seen += os.read(self.master, 4096)
        return text.encode() in seen

    def rest(self):
        """All that it prints from now until it ends."""
        seen = b""
        with suppress(OSError):  # which is how a terminal tells its end
            while select.select([self.master], [], [], PATIENCE)[0]:
                seen += os.read(self.master, 4096)
        return seen.decode()


@pytest.mark.parametrize("command", ["", "magic", "digit", "compare", "stress digit", "explain"])
def test_help_has_examples_and_needs_no_ortools(command):
    ran = without_ortools(*command.split(), *["--help"] * bool(command))
    assert ran.returncode == 0
    assert "examples:\n  " in ran.stdout


def test_without_ortools():
    assert "expected an integer" in without_ortools("magic", stdin="3 1 2 x").stderr
    assert without_ortools("magic", "--order", "3", "--method", "dfs").stdout == LO_SHU
    ran = without_ortools("magic", "--order", "3")
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert "pip install -e ." in ran.stderr


@pytest.mark.parametrize("argv", ["--help", "compare magic --help", "magic --order 3 --method dfs"])
def test_lazy_imports_load_neither_ortools_nor_numpy(argv):
    command = [sys.executable, "-X", "importtime", *CLI[1:], *argv.split()]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "cpsolve.errors" in process.stderr
    assert "ortools" not in process.stderr and "numpy" not in process.stderr


def test_pascal_case_methods_print_no_deprecation_warning(tmp_path):
    (tmp_path / "r.py").write_text(
        "from ortools.sat.python import cp_model\n"
        "def rules(model, x):\n"
        "    cp_model.CpSolver().Solve(cp_model.CpModel())\n"
        "    model.Add(x[0][0] == model.NewIntVar(2, 2, model.Name()))\n"
    )
    command = [*CLI, "magic", "--order", "3", "--count", "--rules", tmp_path / "r.py"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert (process.returncode, process.stdout, process.stderr) == (0, "2\n", "")


@posix_only
def test_failed_grading_at_a_terminal_leaves_no_temporary_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(temporary_directory := tempfile.mkdtemp()))
    (tmp_path / "a.py").write_text("def rules(model, x): pass")
    key = EXAMPLES / "exercises" / "keys" / "one_large.py"
    with Terminal(
        "compare", "magic", "--order", "3", "--rules", tmp_path, "--against", key
    ) as terminal:
        assert "1 file: 1 differ." in terminal.rest()
    assert list(Path(temporary_directory).iterdir()) == []
    Path(temporary_directory).rmdir()


def test_a_pipe_gets_the_signs_of_a_model():
    printed = subprocess.check_output([*CLI, "explain", "magic", "--order", "3"])
    assert "x11 ≤ x13" in printed.decode()


def test_empty_input_gets_one_line():
    assert without_ortools("magic").stderr.count("\n") == 1


def test_a_closed_pipe_is_quiet():
    command = [*CLI, "magic", "--order", "4", "--all", "--method", "dfs"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"34"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix_only
def test_typed_puzzles_are_answered_at_once():
    with Terminal("magic", "--method", "dfs") as terminal:
        assert terminal.shows("Type n")
        assert terminal.shows("9 5 1", after_typing="3\n1 2 3 4\n5 6 7 8 9\n")
        assert terminal.process.wait(PATIENCE) == 0
    with Terminal("digit", "--method", "dfs") as terminal:
        assert terminal.shows("Case 1: * 5 5", after_typing="0 5 5\n")
        assert terminal.shows("Case 2: 2 3 6 6", after_typing="2\nx 3\n6\n6\n")


@posix_only
@pytest.mark.parametrize("command", ["digit --method dfs", "compare digit"])
def test_the_judges_sample_pasted_whole_is_answered_and_ends(command):
    with Terminal(*command.split()) as terminal:
        assert terminal.shows("Type a puzzle")
        assert terminal.shows("Case 2: ** ** 1*1", after_typing="7 ** 8*\n** ** ***\n0\n")
        assert terminal.process.wait(PATIENCE) == 0


@posix_only
@pytest.mark.parametrize("pause", [0, 0.1], ids=["pasted", "typed"])
@pytest.mark.parametrize(
    ("problem", "text"),
    [
        ("digit", "7 ** 8*\n** ** ***\n0\n"),
        ("digit", "7 ** 8* 1 5 5 0\n"),
        ("digit", "7\n**\n8*\n2\n3\n6\n0\n"),
        ("digit", "7 **\n8* 2\n3 6\n0\n"),
        ("magic", "3\n1 2 3 4 5 6 7 8 9\n"),
        ("magic", "3 1 2\n3 4 5\n6 7 8\n9\n"),
        ("magic", "3\n" + "".join(f"{number}\n" for number in range(1, 10))),
        ("magic", "2 1\n1 1 1\n"),
    ],
)
def test_the_judges_form_gives_at_a_terminal_what_it_gives_in_a_pipe(cli, problem, text, pause):
    piped = cli(problem, "--method", "dfs", stdin=text).out.splitlines()
    with Terminal(problem, "--method", "dfs") as terminal:
        assert terminal.shows("(Ctrl-C leaves)")
        for part in text.splitlines(keepends=True) if pause else [text]:
            os.write(terminal.master, part.encode())
            time.sleep(pause)
        shown = [line.strip() for line in terminal.rest().splitlines()]
        assert terminal.process.wait(PATIENCE) == 0
    answers = [line for line in shown if line in piped]
    assert answers[-len(piped) :] == piped != []


@posix_only
def test_a_typo_ends_nothing_and_the_arrow_keys_edit():
    with Terminal("magic", "--method", "dfs") as terminal:
        assert terminal.shows("Type n")
        assert terminal.shows("expected 9 numbers after n = 3, found 2", after_typing="3 1 2\n")
        assert terminal.shows("Go on", after_typing="3\n")
        assert terminal.shows("found 'five'; please type it again", after_typing="4 five\n")
        assert terminal.shows("9 5 1", after_typing="4 5 6 7 8 9\n")
    with Terminal("magic", "--method", "dfs") as terminal:
        assert terminal.shows("39 35 31", after_typing="31 32 33 34 35 36 37 38 39\n")
    with Terminal("digit", "--method", "dfs") as terminal:
        assert terminal.shows("please type it again", after_typing="7 *a 8*\n")
        assert terminal.shows("Case 1: 2 3 6", after_typing="2 3 6\n")
        pytest.importorskip("readline")
        assert terminal.shows("Case 2: 1 2 2", after_typing="1 2\x1b[D2 \n")


RETYPINGS = {
    "a paste that ends badly": (
        "digit",
        [("7 ** 8*\n2 3 6\n7 **", "Case 2: 2 3 6"), ("7 ** 9*", "Case 3: 7 ** 8*")],
    ),
    "a mistake inside a paste": ("digit", [("2 3 6\n2 a 8\n2 4 8", "line that was '2 a 8'")]),
    "a mistake on paper": (
        "digit",
        [("12", "Go on"), ("x 3\n3y\n", "line that was 'x 3'"), ("x 3\n36\n", "1: 12 3 36")],
    ),
    "a puzzle typed again": ("digit", [("7 **", "Go on"), ("7 ** 9*", "Case 1: 7 ** 8*")]),
    "a grid that may be the judge's form": (
        "magic",
        [
            ("4 9 2", "found 2"),
            ("3 5 7", "found 2 rows"),
            ("8 1 6", "An empty line"),
            ("", "9 5 1"),
        ],
    ),
    "a line too many": (
        "magic",
        [
            ("3", "found 0"),
            ("1 2 3 4 5 6 7 89", "found 8"),
            ("9 8 7 6 5 4 3 2 1", "type undo to take back '1 2 3 4 5 6 7 89' too"),
            ("undo", "Took back '1 2 3 4 5 6 7 89'"),
            ("9 8 7 6 5 4 3 2 1", "9 5 1"),
        ],
    ),
    "a wrong order": (
        "magic",
        [
            ("4", "found 0"),
            ("undo", "Took back '4'"),
            ("undo", "nothing to take back"),
            ("3 1 2 3 4 5 6 7 8 9", "9 5 1"),
        ],
    ),
    "a mistake that shows later": (
        "magic",
        [
            ("2 77 *", "found 1"),
            ("* * *", "found 2"),
            ("* * *", "starting with the line that was '2 77 *'"),
            ("2 7 *\n* * *\n* * *", "9 5 1"),
        ],
    ),
    "letters": ("magic", [("a 9 b", "found 1"), ("7 c d", "found 2"), ("e f g", "7 5 3")]),
    "a broken triple": (
        "digit",
        [("7 **", "Go on"), ("8*", "Case 1: 7 ** 8*"), ("** ** ***", "Case 2: ** ** 1*1")],
    ),
    "a triple taken back": (
        "digit",
        [
            ("7 8", "type undo"),
            ("7 8 5*", "type undo"),
            ("undo", "Took back '7 8 5*'"),
            ("5*\n", "Case 1: 7 8 5*"),
        ],
    ),
    "six words on paper are not two triples": (
        "digit",
        [("12\n* 34\n48\n36\n408\n", "Case 1: 12 34 48 36 408")],
    ),
    "spaced digits on paper": (
        "digit",
        [("4 7", "Go on"), ("6", "6"), ("-----", "-----"), ("2 * 2\n", "Case 1: 47 6 2*2")],
    ),
}


@posix_only
@pytest.mark.parametrize("name", RETYPINGS)
def test_typing_goes_on_after_a_slip(name):
    problem, steps = RETYPINGS[name]
    with Terminal(problem, "--method", "dfs") as terminal:
        assert terminal.shows("(Ctrl-C leaves)")
        for typed, reply in steps:
            assert terminal.shows(reply, after_typing=typed + "\n"), typed


def test_numbers_piped_beside_the_order_are_noted_and_left_in_the_pipe():
    reader, writer = os.pipe()
    os.write(writer, b"1 5\n")
    command = [*CLI, "magic", "--order", "3", "--method", "dfs"]
    ran = subprocess.run(command, stdin=reader, capture_output=True, text=True)
    assert (ran.stdout, "were not used" in ran.stderr) == (LO_SHU, True)
    assert os.read(reader, 9) == b"1 5\n"
    assert subprocess.run(command, stdin=reader, capture_output=True).stderr == b""
    os.close(reader)
    os.close(writer)


@posix_only
@pytest.mark.parametrize(
    ("argv", "typed", "progress"),
    [
        ("magic --order 20", "", "of 400 cells proved"),
        ("magic --order 5 --count", "", "still counting"),
        ("digit --method plain", "*** *** 5*****\n", "Case 1: trying"),
    ],
)
def test_progress_shows_and_ctrl_c_gives_no_answer(argv, typed, progress):
    with Terminal(*argv.split()) as terminal:
        assert terminal.shows(progress, after_typing=typed)
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.shows("cpsolve: interrupted")
        assert terminal.process.wait(PATIENCE) == 130
