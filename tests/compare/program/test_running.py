import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from cpsolve.compare.program import building
from cpsolve.text import shell
from tests.support import posix_only, python


def compare(cli, code, *flags, given="1 5"):
    return cli("compare", "magic", "--program", python(code), *flags, stdin=given)


def test_the_program_gets_the_judges_clean_format(cli):
    ran = compare(cli, "print(open(0).read(), end='')", "--json", given="[[3, 1], [+2, 4.0]]")
    assert json.loads(ran.out)["actual"].splitlines() == ["2", "3 1 2 4"]


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("print(5, 5); 1 / 0", "Crash: it exited with code 1; its stderr ends:"),
        ("1 / 0", "ZeroDivisionError"),
        pytest.param("import os; os.kill(os.getpid(), 11)", "11 (SIGSEGV)", marks=posix_only),
        ("pass", "It printed nothing: if it calls freopen"),
        ("raise ValueError('the cause ' + 'x' * 900)", "ValueError: the cause"),
        ("while True: print('y' * 999)", "Extra output: it printed over 1 MB to stdout"),
        ("import os; os.write(1, b'\\xff\\x81\\x1b[2J')", "Unreadable output"),
        ("import os; os.write(2, b'\\xff\\x1b[2J'); os._exit(3)", "\\x1b[2J"),
    ],
)
def test_a_misbehaving_program_gets_a_verdict(cli, code, verdict):
    ran = compare(cli, code)
    assert ran.code == 1
    assert verdict in ran.out
    assert "\x1b" not in ran.out
    assert len(ran.out) < 2000


def test_a_timeout_ends_the_programs_children(cli):
    Path("child.py").write_text(
        "import time\nfor _ in range(1200):\n"
        "    print(end='.', file=open('pulse', 'a'), flush=True); time.sleep(0.02)"
    )
    parent = "import subprocess, sys; subprocess.run([sys.executable, '-S', 'child.py'])"
    assert "Timeout: " in compare(cli, parent, "--timeout", 0.6).out
    time.sleep(0.2)
    pulse = Path("pulse").read_text()
    time.sleep(0.2)
    assert Path("pulse").read_text() == pulse


@posix_only
@pytest.mark.parametrize("environment", ["None", "{}"])
def test_a_child_in_a_session_of_its_own_is_ended_too(cli, environment):
    child = "[sys.executable, '-S', '-c', 'import time; time.sleep(60)']"
    start = f"subprocess.Popen({child}, start_new_session=True, env={environment})"
    # A child with no environment is known by its parent, so that has to be seen alive.
    pause = 0 if environment == "None" else 0.2
    parent = f"import subprocess, sys, time; print({start}.pid); time.sleep({pause})"
    process_id = int(json.loads(compare(cli, parent, "--json").out)["actual"])
    time.sleep(0.1)
    with suppress(psutil.NoSuchProcess):
        assert psutil.Process(process_id).status() == psutil.STATUS_ZOMBIE


def test_a_source_runs_in_an_empty_folder(cli):
    Path("magic.out").write_text("mine")
    Path("a.py").write_text("import os\nprint(len(os.listdir()))\nopen('magic.out', 'w').close()")
    ran = cli("compare", "magic", "--program", "a.py", "--json", stdin="1 5")
    assert json.loads(ran.out)["actual"].strip() == "0"
    assert Path("magic.out").read_text() == "mine"


def test_no_shell_is_run(cli):
    code, _, err = cli("compare", "magic", "--order", 1, "--program", python("0") + " > made")
    assert (code, "no shell runs" in err) == (2, True)
    assert not Path("made").exists()


@pytest.mark.parametrize("first", [python("1 / 0"), "no-such-command src"], ids=["fails", "absent"])
def test_a_chain_of_commands_is_no_counterexample(cli, first):
    code, _, err = cli("stress", "magic", "--program", f"{first} && ./a.out")
    assert (code, err.count("\n")) == (2, 1)
    assert "no shell runs, so '&&'" in err
    assert not Path("counterexamples").exists()


SANITIZER = """=================================================================
==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x602
WRITE of size 4 at 0x602 thread T0
    #0 0x7f in __interceptor_memset ../../src/libsanitizer/common.inc:799
    #1 0x55 in dfs(int) ./main.cpp:12
    #2 0x56 in main ./main.cpp:30
"""


def test_a_sanitizers_report_keeps_its_headline_and_the_users_frame(cli):
    Path("report").write_text("debugging\n" * 50_000 + SANITIZER + "  0x0c04: fa fa\n" * 40)
    out = compare(cli, "import sys; sys.exit(open('report').read())").out
    assert "AddressSanitizer: heap-buffer-overflow" in out
    assert "in dfs(int) ./main.cpp:12" in out
    assert "fa fa" not in out


SOURCES = {
    "my sol.py": (None, "print(5); print(5)"),
    "main.c": ("gcc", '#include <stdio.h>\nint main() { puts("5\\n5"); }'),
    "main.cpp": (
        "g++",
        '#include <cstdio>\nint main() {\n#ifdef ONLINE_JUDGE\nputs("5\\n5");\n#endif\n}',
    ),
    "p1406.java": (
        "javac",
        "import java.util.*; public class Sol {\n"
        'public static void main(String[] a) { System.out.print("5\\n5"); } }',
    ),
}


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_file_is_built_elsewhere_and_run(cli, name):
    compiler, text = SOURCES[name]
    if compiler and not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    Path(name).write_text(text)
    assert cli("compare", "magic", "--program", name, "--strict", stdin="1 5").code == 0
    assert [path.name for path in Path().iterdir()] == [name]
    Path(name).write_text(text + "\n) oops")
    code, out, err = cli("compare", "magic", "--program", name, stdin="1 5")
    assert (code, out) == (2, "")
    assert "does not compile" in err
    assert "oops" in err


def test_a_build_that_never_ends_is_stopped(cli, monkeypatch):
    Path("main.cc").write_text("")
    monkeypatch.setenv("CXX", python("import time; time.sleep(60)"))
    monkeypatch.setattr(building, "BUILD_SECONDS", 0.1)
    code, out, err = cli("compare", "magic", "--order", 1, "--program", "main.cc")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert "did not build in 0.1 s" in err


def test_a_missing_compiler_is_named(cli, monkeypatch):
    Path("main.cc").write_text("")
    monkeypatch.setenv("CXX", "no-such-compiler -g")
    code, _, err = cli("compare", "magic", "--order", 1, "--program", "main.cc")
    assert (code, "no-such-compiler was not found" in err) == (2, True)


@posix_only
@pytest.mark.parametrize("name", ["solver", "solver.py"])
def test_a_bare_name_in_this_folder_runs_by_its_own_first_line(cli, name):
    Path(name).write_text("#!/bin/sh\necho 1; echo 1")
    Path(name).chmod(0o755)
    assert cli("compare", "magic", "--order", 1, "--program", name).code == 0


def test_a_quoted_path_with_a_space_runs(cli):
    script = Path("my dir", "sol.py")
    script.parent.mkdir()
    script.write_text("print(1); print(1)")
    command = f'{shell.join([sys.executable])} "{script}"'
    assert cli("compare", "magic", "--order", 1, "--program", command).code == 0


@pytest.mark.parametrize("word", ['python "my dir\\sol.py"', "a&b", "%PATH% $HOME", "it's \\", ""])
def test_this_systems_shell_reads_back_what_is_joined(word):
    command = python("import sys; print(ascii(sys.argv[1:]))") + " " + shell.join([word, "end"])
    assert subprocess.check_output(command, shell=True, text=True).strip() == ascii([word, "end"])


@pytest.mark.parametrize("command", ["./missing", "", '"unclosed'])
def test_a_program_that_cannot_start_is_an_error_not_a_verdict(cli, command):
    code, out, err = cli("compare", "magic", "--order", 3, "--program", command)
    assert (code, out) == (2, "")
    assert "cannot start" in err


def test_a_reference_out_of_time_is_an_error_not_a_verdict(cli):
    code, out, err = compare(cli, "print(1)", "--time-limit", 0)
    assert (code, out) == (3, "")
    assert "no verdict" in err


@pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
def test_a_large_local_array_is_no_crash_but_one_past_the_memory_limit_is(cli):
    text = (
        "#include <cstdio>\nint main() {{ volatile char a[{} << 20];\n"
        'for (auto &each : a) each = 5; printf("%d\\n5", a[0]); }}'
    )
    for megabytes, code in ((16, 0), (200, 1)):
        Path("a.cpp").write_text(text.format(megabytes))
        assert cli("compare", "magic", "--program", "a.cpp", stdin="1 5").code == code


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_programs_encoding_is_a_fault_of_layout(cli, encoding):
    code = f"import os; os.write(1, '5\\n5\\n'.encode('{encoding}'))"
    for table in ([], ["--methods", "auto"]):
        assert (
            "Wrong layout: the answer is right, but the output " in compare(cli, code, *table).out
        )
    Path("saved").write_text("5\n5\n", encoding=encoding)
    assert cli("compare", "magic", "--output", "saved", "--strict", stdin="1 5").code == 0


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("  public class Sol {}", "Sol"),
        ("import java.util.*; public final class Sol {}", "Sol"),
        ("// public class Old\n/* public class Older { */ final public\nclass Sol {}", "Sol"),
        ("class Main { char c = '}'; String s = \"}\"; public class Inner {} }", None),
    ],
)
def test_the_public_class_is_found_however_it_is_laid_out(text, name):
    assert building._public_class(text) == name
