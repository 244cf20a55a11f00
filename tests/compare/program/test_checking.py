"""A failing C++ source gets the line of its bug, and no verdict is unfair."""

import json
import shutil
from pathlib import Path

import pytest

from cpsolve.compare.program import building, crashes
from cpsolve.compare.program.processes import has_limited_addresses
from cpsolve.compare.program.running import built
from tests.support import magic_cases

PROGRAMS = magic_cases("programs")  # model-labelled

pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")


def compare(cli, file, *arguments, stdin):
    ran = cli(*arguments, "--program", file, "--json", "--timeout", 2, stdin=stdin)
    return ran.code, json.loads(ran.out)


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_program_gets_its_verdict_and_its_cause(cli, name):
    case = PROGRAMS[name]
    if case["file"].endswith(".java") and not shutil.which("javac"):
        pytest.skip("it needs Java")
    Path(case["file"]).write_text(case["program"])
    code, report = compare(cli, case["file"], *case["arguments"], stdin=case["input"])
    causes = " ".join(report["causes"])
    assert code == (0 if case["passes"] else 1)
    assert "kind" not in case or report["fault"]["kind"] == case["kind"]
    assert any(word in causes for word in case.get("cause", [""]))
    assert not any(word in causes for word in case.get("never_says", []))


BUGS = """#include <cstdio>
#include <vector>
int deep(int n) { volatile char a[999]; a[0] = n; return n < 0 ? 0 : deep(n + 1) + a[0]; }
int main() {
    int k, a[2][3] = {};
    if (scanf("%d", &k) != 1) return 1;
    std::vector<int> v(3), none;
    if (k == 3) a[0][k] = 1;  // \x1b[2J
    if (k == 4) v[k] = 1;
    if (k == 5) printf("%d", k + 2147483647);
    if (k == 6) printf("%d", 1 / (k - 6));
    if (k == 7) printf("%d", none.back());
    if (k == 8) v.at(k) = 1;
    if (k == 9) (new int[k])[k] = 1;
    if (k == 10) deep(0);
    if (k == 11) printf("%p", (void *)new int[k]);
    return a[1][0];
}"""


@pytest.mark.skipif(has_limited_addresses(), reason="the address sanitizer cannot start")
def test_each_kind_of_bug_is_a_sentence_with_its_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my main.cpp").write_text(BUGS)
    with built("my main.cpp", 1) as program:
        found = {k: program.bug_on(str(k), has_crashed=True) for k in range(3, 12)}
        assert program.bug_on("10") is None  # the judge's build may have room
    assert found.pop(11) is None
    assert found[3].endswith("\n    if (k == 3) a[0][k] = 1; // \\x1b[2J")
    assert [each.splitlines()[0].removeprefix("my main.cpp, ") for each in found.values()] == [
        "line 8: index 3 is outside an array of 3",
        "line 9: an index is outside a vector, a string or an array",
        "line 10: 5 + 2147483647 overflows the type int",
        "line 11: it divides by zero",
        "line 12: it takes an item from a container that is empty",
        "line 13: it throws std::out_of_range, and nothing catches it",
        "line 14: it reads or writes outside an array",
        f"line 3: {crashes.STACK_OVERFLOW}",
    ]


LUCKY = (
    '#include <stdio.h>\nint main() { int k; scanf("%d", &k); volatile int a = k + 2147483647;\n'
)


def test_only_strict_fails_a_right_answer_and_only_if_the_checked_build_can_be_made(
    cli, monkeypatch
):
    Path("a.c").write_text(LUCKY + 'puts("5\\n5"); }')
    assert compare(cli, "a.c", "compare", "magic", stdin="1 5")[0] == 0
    monkeypatch.setattr(building, "has_limited_addresses", lambda: True)
    _, report = compare(cli, "a.c", "compare", "magic", "--strict", stdin="1 5")
    assert report["fault"]["kind"] == "undefined_behaviour"
    assert report["causes"][0].startswith("a.c, line 2: ")
    monkeypatch.setattr(building, "CHECKS", ["--no-such-flag"])
    assert compare(cli, "a.c", "compare", "magic", "--strict", stdin="1 5")[0] == 0


def test_the_errors_are_those_of_the_nearest_standard(cli):
    Path("a.cpp").write_text("template <class T> concept Any = true;\nint main() { oops; }")
    code, _, err = cli("compare", "magic", "--order", 1, "--program", "a.cpp")
    assert (code, "oops" in err, "concept" in err) == (2, True, False)
