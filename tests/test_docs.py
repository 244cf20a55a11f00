"""The documentation's commands, snippets, excerpts, pictures and links are checked here."""

import io
import os
import re
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from cpsolve import magic
from cpsolve.commands.main import main
from tests.support import ROOT, posix_only

PAGES = [ROOT / "README.md", ROOT / "models.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- (\S+) -->\n)?```(\w+)\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)
# The arguments have no quote, redirection or other character that a shell would act on.
PLAIN_CALL = re.compile(r"(?:(?P<feeder>.*) \| )?python cli\.py (?P<arguments>[\w ./,-]*)")


def blocks(page, language):
    """Return each block's source file (for an excerpt), its text, and the output shown after it."""
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(source, text, output) for source, kind, text, output in found if kind == language]


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]


def as_pattern(shown):
    """Return a regular expression in which `...` matches any text, and a time matches any time."""
    parts = (re.escape(part) for part in re.split(r"\.\.\.\n?", shown))
    return re.sub(r"\d+\\\.\d{3}", lambda _: r"\d+\.\d+", ".*".join(parts))


def console_blocks():
    """Return a test case for each block. Commands that share a file must be in one block."""
    return [
        pytest.param(text, id=f"{page.name}-{number}")
        for page in PAGES
        for number, (_, text, _) in enumerate(blocks(page, "console"), 1)
    ]


def steps(block):
    """Return each command of a console block, with the output that is shown after it."""
    before, *found = re.split(r"^\$ ", block, flags=re.MULTILINE)
    assert not before, "a console block must start with a command"
    return [step.split("\n", 1) for step in found]


def run_in_shell(command):
    """Run the command in bash, and return its stdout and stderr together."""
    shell = ["bash", "-c", f"exec 2>&1; {command}"]
    return subprocess.run(shell, stdout=subprocess.PIPE, encoding="utf-8").stdout


def run(command):
    """Return what the command prints, on stdout and stderr together.

    A plain call of cli.py runs in this process, which saves importing ortools again.
    """
    call = PLAIN_CALL.fullmatch(command)
    if not call:
        return run_in_shell(command)
    piped = run_in_shell(call["feeder"]) if call["feeder"] else ""
    arguments = call["arguments"].split()
    printed = io.StringIO()
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(printed), redirect_stderr(printed):
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
        # The command to replay a failure is made from these two.
        patch.setattr(sys, "argv", ["cli.py", *arguments])
        patch.setattr(sys, "orig_argv", ["python", "cli.py", *arguments])
        main(arguments)
    return printed.getvalue()


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """Work in a folder that looks like a clone with its environment activated."""
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / "cli.py", tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PYTHONUTF8", "1")
    return tmp_path


@posix_only
@pytest.mark.parametrize("block", console_blocks())
def test_commands_print_what_is_shown(block, clone):
    for command, shown in steps(block):
        printed = run(command)
        assert re.fullmatch(as_pattern(shown), printed, re.DOTALL), f"$ {command}\n{printed}"
    for picture in (clone / "docs").iterdir():
        assert picture.read_bytes() == (ROOT / "docs" / picture.name).read_bytes()


@posix_only
def test_the_readmes_first_command_works_in_a_real_shell(clone):
    _, block, _ = blocks(ROOT / "README.md", "console")[0]
    command, shown = steps(block)[0]
    assert run_in_shell(command) == shown


def test_the_pages_blocks_are_found():
    assert len(pages_with("console")) > 2
    assert {"models.md", "api.md"} <= {page.name for page in pages_with("python")}


@pytest.mark.parametrize("page", pages_with("python"), ids=lambda page: page.name)
def test_snippets_print_what_is_shown_and_excerpts_match(page, capsys):
    def lines(code):
        return "\n".join(line.strip() for line in code.strip().splitlines())

    names = {}
    for source, code, output in blocks(page, "python"):
        if source:
            for definition in code.split("\n\n\n"):
                assert lines(definition) in lines((ROOT / source).read_text(encoding="utf-8"))
        else:
            exec(code, names)
            assert capsys.readouterr().out == output


def anchors(page):
    """Return the anchor of each heading: "Why it beats the DFS" has why-it-beats-the-dfs."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    broken = []
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(
        r"^\.venv.*pytest.*$", PAGES[0].read_text(encoding="utf-8"), re.MULTILINE
    )
    assert command in (ROOT / ".ci" / "run").read_text()


RECIPES = {
    "a < b < c": lambda a, b, c, row: a < b < c,
    "a is 1, or b is 2": lambda a, b, c, row: a == 1 or b == 2,
    "If a > 8, then b < c": lambda a, b, c, row: b < c if a > 8 else True,
    "a is even": lambda a, b, c, row: a % 2 == 0,
    "(a - b) % 3 is 1": lambda a, b, c, row: (a - b) % 3 == 1,
    "(a - b) // 3 is -2": lambda a, b, c, row: (a - b) // 3 == -2,
    "a and b differ by 3": lambda a, b, c, row: abs(a - b) == 3,
    "a \N{MULTIPLICATION SIGN} b is 30": lambda a, b, c, row: a * b == 30,
    "a is 2, 3, 5 or 7": lambda a, b, c, row: a in (2, 3, 5, 7),
    "16 is in row 1": lambda a, b, c, row: 16 in row,
    "a is the largest in row 1": lambda a, b, c, row: a == max(row),
    "Exactly 2 cells of row 1 are over 10": lambda a, b, c, row: sum(v > 10 for v in row) == 2,
}


@pytest.mark.filterwarnings("error")
def test_each_recipe_keeps_the_squares_that_it_says():
    page = (ROOT / "docs" / "study.md").read_text(encoding="utf-8")
    recipes = re.findall(
        r"^\| (.*) \| `(.*)` \|$", page.split("### Recipes")[1].split("### ")[0], re.MULTILINE
    )
    assert [saying for saying, _ in recipes] == list(RECIPES)
    clues = [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 11, 0], [0, 0, 0, 0]]
    puzzle = {"numbers": range(1, 17), "clues": clues}
    every = list(magic.solutions(**puzzle, method="dfs"))
    for saying, code in recipes:

        def rules(model, x, code=code):
            names = dict(zip("abc", x[0], strict=False), model=model, x=x)
            exec(code.replace("`<br>`", "\n"), names | {"p": model.new_bool_var("p")})

        expected = [s for s in every if RECIPES[saying](*s.rows[0][:3], s.rows[0])]
        assert 0 < len(expected) < len(every), saying
        assert list(magic.solutions(**puzzle, rules=rules)) == expected
