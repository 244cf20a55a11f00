"""Snapshots of the public contract: stdout, JSON fields, exit codes, options and the API.

Times, solver effort and the wording of messages are left out. After an intended change, run
`pytest tests/test_contract.py --update-snapshots`, and review the diff of contract.json.
"""

import dataclasses
import inspect
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import cpsolve
from tests.support import CASES, EXAMPLES, ROOT, program

SNAPSHOT_FILE = CASES / "contract.json"
# Only the presence and the type of these JSON fields are part of the contract.
VOLATILE_FIELD = re.compile(
    r"reason|evidence|causes|layout|replay|slowest|peak_bytes|squeezed_cells|.*seconds"
    r"|solver_calls|variables|constraints|branches|conflicts"
)
FILES = {
    "none.txt": "3\n1 2 3 4 5 6 7 8 12\n",
    "conflict.txt": "1 * *\n* * *\n* * *\n",
    "malformed.txt": "3\n1 2 x\n",
    "blank.txt": "* * 6\n1 11 1\n",
    "right.out": "15\n2 7 6\n9 5 1\n4 3 8\n",
    "larger.out": "15\n2 9 4\n7 5 3\n6 1 8\n",
    "digit.out": "Case 1: 7 ** 8*\nCase 2: ** ** 11*\n",
    "suite/a.in": "3\n1 2 3 4 5 6 7 8 9\n",
    "suite/a.out": "15\n2 7 6\n9 5 1\n4 3 8\n",
    "suite/b.in": "1\n5\n",
    "suite/b.out": "6\n6\n",
    "key.py": "def holds(x):\n    return x[0][0] > 4\n",
    "class/right.py": "def rules(model, x):\n    model.add(x[0][0] > 4)\n",
    "class/wrong.py": "def rules(model, x):\n    model.add(x[0][0] > 2)\n",
    "class/rejected.py": "def rules(model, x):\n    x[0][0] > 4\n",
}
PLACEHOLDERS = {
    "MAGIC_PROGRAM": program("magic.py", "none"),
    "DIGIT_PROGRAM": program("digit.py", "none"),
}

# The stdout of these is a result, so the snapshot has all of it. Each also runs with --json.
SOLVE_COMMANDS = [
    "magic examples/magic.txt",
    "magic examples/sagrada.txt",
    "magic none.txt",
    "magic malformed.txt",
    "magic missing.txt",
    "magic --order 3 --all",
    "magic --order 3 --limit 2",
    "magic --order 4 --count",
    "magic --order 4 --count --limit 5",
    "magic none.txt --count",
    "magic --order 3 --clues examples/clues.txt --any",
    "magic --clues examples/clues.txt --svg out.svg",
    "magic --clues conflict.txt",
    "magic --order 4 --pandiagonal",
    "magic --order 4 --associative",
    "magic --order 4 --rules examples/exercises/durer.py",
    "magic --order 3 --rules class/rejected.py",
    "magic --order 3 --method examples/exercises/better.py",
    "magic --order 4 --method examples/exercises/wrong.py",
    "magic --order 3 --method dfs --stats --trace",
    "magic --order 6 --time-limit 0",
    *(f"magic --order 3 --method {name}" for name in ["plain", "cells", "subsets", "bounds"]),
    *(f"magic --order 3 --method {name}" for name in ["brute", "rows", "propagate"]),
    "digit examples/digit.txt",
    "digit examples/long.txt --svg out.svg",
    "digit blank.txt",
    "digit blank.txt --count",
    "digit blank.txt --all",
    "digit blank.txt --limit 2",
    "digit examples/primes.txt --all --blanks 2357",
    "digit examples/digit.txt --stats --trace",
    "digit examples/digit.txt --time-limit 0",
    *(
        f"digit examples/digit.txt --method {name}"
        for name in ["plain", "product", "columns", "dfs"]
    ),
]
# The stdout of these is a report, so the snapshot has only its integers.
COMPARE_COMMANDS = [
    "compare magic examples/magic.txt",
    "compare magic examples/magic.txt --output right.out",
    "compare magic examples/magic.txt --output larger.out",
    "compare magic examples/magic.txt --output larger.out --any",
    "compare magic examples/magic.txt --program MAGIC_PROGRAM --timeout 30",
    "compare magic examples/magic.txt --time-limit 0",
    "compare digit examples/digit.txt --output digit.out",
    "compare digit examples/digit.txt --program DIGIT_PROGRAM --timeout 30 --strict",
    "compare magic suite",
    "compare magic --order 3 --methods dfs,rows",
    "compare magic --order 3..4 --methods auto,dfs --plot out.svg",
    "compare magic --order 3 --rules class/right.py --against key.py",
    "compare magic --order 3 --rules class/wrong.py --against key.py",
    "compare magic --order 3 --rules class --against key.py",
    "stress magic --program MAGIC_PROGRAM --seed 1 --cases 3 --timeout 30",
    "stress magic --program examples/faulty_magic.py --seed 1 --timeout 30 --save saved",
    "stress digit --program DIGIT_PROGRAM --seed 1 --cases 3 --timeout 30",
]
OTHER_COMMANDS = [
    "generate magic --out generated --seed 1 --cases 3",
    "generate digit --out generated --seed 1 --cases 3 --strict",
    "explain magic --order 3",
    "explain magic --order 3 --method plain --full --export out.pbtxt",
    "explain magic examples/clues.txt --why",
    "explain magic conflict.txt --steps",
    "explain magic --order 3 --method rows --depth 1 --svg out.svg",
    "explain magic --order 3 --html out.html",
    "explain digit examples/digit.txt --method columns",
    "explain digit examples/digit.txt --method dfs",
    "explain digit examples/digit.txt --html out.html",
]
COMMANDS = [
    *(f"{line}{flag}" for line in SOLVE_COMMANDS + COMPARE_COMMANDS for flag in ("", " --json")),
    *OTHER_COMMANDS,
]
COMMAND_NAMES = [
    "magic",
    "digit",
    *(
        f"{verb} {problem}"
        for verb in ("compare", "stress", "generate", "explain")
        for problem in ("magic", "digit")
    ),
]


@pytest.fixture
def assert_snapshot(request):
    def compare_with_snapshot(name, actual):
        snapshots = json.loads(SNAPSHOT_FILE.read_text(encoding="utf-8"))
        if request.config.getoption("--update-snapshots"):
            snapshots[name] = actual
            lines = (
                f"{json.dumps(key)}: {json.dumps(snapshots[key])}" for key in sorted(snapshots)
            )
            SNAPSHOT_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
        assert actual == snapshots[name]

    return compare_with_snapshot


def mask_volatile_fields(value, field=""):
    if field == "slowest" and value:
        return sorted(value)
    if field == "peak_bytes":  # it is null if the program was too brief to be measured
        return "<int or null>"
    if VOLATILE_FIELD.fullmatch(field) and value is not None:
        return f"<{'number' if isinstance(value, int | float) else type(value).__name__}>"
    if isinstance(value, dict):
        return {key: mask_volatile_fields(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [mask_volatile_fields(item) for item in value]
    return value.replace("\\", "/") if field == "file" else value


def normalize_stdout(command, stdout):
    if "--json" in command:
        return [mask_volatile_fields(json.loads(line)) for line in stdout.splitlines()]
    if command in SOLVE_COMMANDS:
        return stdout
    is_measured = re.compile(r"\d\.\d| MB|--program").search  # times, memory and local paths
    lines = [line for line in stdout.splitlines() if not is_measured(line)]
    return " ".join(re.findall(r"\d+", "\n".join(lines)))


@pytest.mark.parametrize("command", COMMANDS)
def test_command_matches_snapshot(cli, assert_snapshot, command):
    shutil.copytree(EXAMPLES, "examples")
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    existing_files = set(Path().rglob("*"))
    result = cli(*(PLACEHOLDERS.get(word, word) for word in shlex.split(command)))
    created_files = {
        path.as_posix(): path.read_text() if path.suffix in (".in", ".out") else None
        for path in sorted(set(Path().rglob("*.*")) - existing_files)
        if path.suffix != ".pyc"
    }
    stdout = normalize_stdout(command, result.out)
    assert_snapshot(command, {"exit_code": result.code, "stdout": stdout, "files": created_files})


@pytest.mark.parametrize("name", COMMAND_NAMES)
def test_options_match_snapshot(cli, assert_snapshot, name):
    options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", cli(*name.split(), "--help").out, re.MULTILINE)
    assert_snapshot(f"options of {name}", sorted(options))


def test_snapshot_commands_cover_every_option():
    snapshots = json.loads(SNAPSHOT_FILE.read_text(encoding="utf-8"))
    options = {*snapshots[f"options of {name}"] for name in COMMAND_NAMES}
    assert options - set(" ".join(COMMANDS).split()) == {"--help"}


def describe_member(member):
    """Return the parameters of a function, the fields of a result, or the bases of an error."""
    if dataclasses.is_dataclass(member):
        return [field.name for field in dataclasses.fields(member)]
    if inspect.isclass(member):
        return [base.__name__ for base in member.__bases__]
    if inspect.ismodule(member):
        return {name: describe_member(getattr(member, name)) for name in member.__all__}
    signature = inspect.signature(member)
    parameters = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return str(inspect.Signature(parameters))


def test_api_matches_snapshot(assert_snapshot):
    (row,) = cpsolve.magic.race(range(1, 10), methods=["dfs"])
    page = cpsolve.digit.watch("2 3 6")
    api = describe_member(cpsolve) | {"race row": describe_member(type(row))}
    assert_snapshot("API", api | {"page.save": describe_member(page.save)})


def test_api_page_names_exactly_the_public_members():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"`((?:cpsolve|magic|digit)\.\w+)", page))
    modules = {"cpsolve": cpsolve, "magic": cpsolve.magic, "digit": cpsolve.digit}
    public = {f"{prefix}.{name}" for prefix, module in modules.items() for name in module.__all__}
    assert documented == public - {"cpsolve.magic", "cpsolve.digit"}
