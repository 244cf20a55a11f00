"""Each of a user's files imports its own sibling modules."""

import sys
from pathlib import Path

import pytest

IMPORT_STYLES = {
    "top level": "import helpers\ndef {signature}:\n    {body}\n",
    "in the function": "def {signature}:\n    import helpers\n    {body}\n",
    "package": "from library import helpers\ndef {signature}:\n    {body}\n",
    "added path": (
        "import pathlib, sys\nsys.path.insert(0, str(pathlib.Path(__file__).parent / 'library'))\n"
        "import helpers\ndef {signature}:\n    {body}\n"
    ),
}


def write_project(directory, style, limit, signature, body):
    Path(directory, "library").mkdir(parents=True)
    helper_directory = "library" if "library" in IMPORT_STYLES[style] else "."
    Path(directory, helper_directory, "helpers.py").write_text(f"LIMIT = {limit}\n")
    file = Path(directory, "main.py")
    file.write_text(IMPORT_STYLES[style].format(signature=signature, body=body))
    return file


def write_rules(directory, style, limit, operator=">"):
    body = f"model.add(x[0][0] {operator} helpers.LIMIT)"
    return write_project(directory, style, limit, "rules(model, x)", body)


@pytest.mark.parametrize("style", IMPORT_STYLES)
def test_two_rules_files_each_get_their_own_helpers(cli, style):
    first, second = write_rules("a", style, 2), write_rules("b", style, 8, "<")
    expected_path = list(sys.path)
    result = cli("magic", "--order", 3, "--count", "--rules", first, "--rules", second)
    assert result == (0, "4\n", "")
    assert sys.path == expected_path
    assert not {"helpers", "library", "library.helpers", "user_rules"} & sys.modules.keys()


@pytest.mark.parametrize("submission", ["a/main.py", "a"])
@pytest.mark.parametrize("style", ["top level", "in the function"])
def test_submission_does_not_get_the_helpers_of_the_reference(cli, style, submission):
    write_rules("a", style, 2)
    reference = write_project("b", style, 4, "holds(x)", "return x[0][0] > helpers.LIMIT")
    code, out, _ = cli(
        "compare", "magic", "--order", 3, "--rules", submission, "--against", reference
    )
    assert (code, "4 3 8" in out) == (1, True)


def test_sibling_hides_the_working_directory_but_not_the_standard_library(cli, monkeypatch):
    file = write_project(
        "a",
        "top level",
        4,
        "rules(model, x)",
        "import colorsys; model.add(x[0][0] > helpers.LIMIT)",
    )
    Path("a/colorsys.py").write_text("raise SystemExit")
    Path("helpers.py").write_text("LIMIT = 0")
    monkeypatch.syspath_prepend(Path.cwd())
    assert cli("magic", "--order", 3, "--count", "--rules", file) == (0, "4\n", "")
