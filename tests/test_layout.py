"""Imports run one way, the textbook method stands alone, and so does the reference search."""

import ast
import subprocess
import sys
from fnmatch import fnmatch
from importlib import import_module

import pytest

from tests.support import ROOT

PACKAGE = ROOT / "cpsolve"
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(PACKAGE.rglob("*.py"))
}
# The lowest first. A module imports only from its own layer and those below it.
LAYERS = [
    "statuses errors",
    "text text.*",
    "run",
    "solver solver.*",
    "usercode usercode.*",
    "study study.*",
    "methods methods.*",
    "*.puzzle *.picture",
    "*.textbook *.dfs *.dfs.*",
    "*.speedups *.speedups.*",
    "*.solving *.solving.*",
    "*.reading *.reading.* *.watching *.watching.*",
    "magic digit",
    "compare compare.*",
    "terminal terminal.*",
    "commands commands.*",
    "__init__ __main__",
]
OPTIMIZATIONS = "*.speedups*"


def layer_of(module):
    """None if it has no place."""
    places = (i for i, layer in enumerate(LAYERS) for p in layer.split() if fnmatch(module, p))
    return next(places, None)


def find_modules(pattern):
    """Return the names that match. A pattern that a rename has outdated must not pass vacuously."""
    names = [name for name in MODULES if fnmatch(name, pattern)]
    assert names, f"no module matches {pattern!r}"
    return names


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def imported(path):
    """Our modules, without the package's name, and the top of anyone else's."""
    names = set()
    for node in nodes(path):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                names.add(whole if whole.removeprefix("cpsolve.") in MODULES else node.module)
    return {n.removeprefix("cpsolve.") if "cpsolve." in n else n.split(".")[0] for n in names}


def used(path):
    """Every name and attribute, however it was reached."""
    return {getattr(node, field, None) for node in nodes(path) for field in ("attr", "id", "name")}


def test_every_module_has_a_place_and_imports_nothing_above_it():
    for pattern in " ".join(LAYERS).split():
        find_modules(pattern)
    assert layer_of("magic.stray") is layer_of("stray") is None
    for name, path in MODULES.items():
        assert layer_of(name) is not None, name
        for other in imported(path) & MODULES.keys():
            assert layer_of(other) <= layer_of(name), (name, other)


def test_text_has_no_solver_and_neither_problem_knows_the_other():
    for package, forbidden in {"text": "ortools", "magic": "digit", "digit": "magic"}.items():
        for name in [*find_modules(package), *find_modules(f"{package}.*")]:
            assert forbidden not in {other.split(".")[0] for other in imported(MODULES[name])}, name


@pytest.mark.parametrize("problem", ["magic", "digit"])
def test_the_names_before_the_lazy_boundary_are_those_behind_it(problem):
    formulations = import_module(f"cpsolve.{problem}.solving.formulations").FORMULATIONS
    methods = import_module(f"cpsolve.{problem}.solving.search").Search.methods
    assert set(methods) - {"brute", "rows", "dfs", "propagate"} == {"auto", *formulations}


@pytest.mark.parametrize("problem", ["magic", "digit"])
def test_the_textbook_model_is_not_lost_among_other_files(problem):
    names = {path.stem for path in (PACKAGE / problem).glob("*.py")}
    assert names == {"__init__", "textbook", "puzzle", "picture"}


def test_only_sat_runs_the_solver():
    solvers = {"CpSolver", "SolveWrapper"}
    assert [name for name, path in MODULES.items() if used(path) & solvers] == ["solver.sat"]


@pytest.mark.parametrize("problem", ["magic", "digit"])
def test_the_textbook_method_is_three_files(problem):
    ours = imported(MODULES[f"{problem}.textbook"]) & MODULES.keys()
    assert ours == {f"{problem}.puzzle", "solver.sat"}


def test_only_the_tables_of_formulations_know_the_speed_ups():
    optimizations = set(find_modules(OPTIMIZATIONS))
    importers = {name for name, path in MODULES.items() if imported(path) & optimizations}
    assert importers - optimizations == set(find_modules("*.formulations"))


def test_plain_runs_no_speed_up():
    code = """
import sys
from cpsolve import digit, magic
import cpsolve.digit.solving.by_model, cpsolve.magic.solving.by_model
forbidden_files = set(sys.argv[1:])
sys.setprofile(lambda frame, *_: frame.f_code.co_filename in forbidden_files and sys.exit(7))
print(magic.solve(range(1, 10), method="plain").rows[0], magic.count(range(9), method="plain"))
print(digit.repair("0 5 5", method="plain").puzzle, digit.count("* * 6", method="plain"))
magic.solve(range(1, 10), method="cells")  # this one must exit, or the profiler detects nothing
"""
    files = [MODULES[name] for name in find_modules(OPTIMIZATIONS)]
    command = [sys.executable, "-c", code, *files]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (process.stdout, process.returncode) == ("(2, 7, 6) 8\n* 5 5 4\n", 7)


@pytest.mark.parametrize("problem", ["magic", "digit"])
@pytest.mark.parametrize("name", ["dfs.reference", "puzzle"])
def test_the_reference_and_the_rules_stand_alone(problem, name):
    path = MODULES[f"{problem}.{name}"]
    solver_modules = [*find_modules("solver.sat"), *find_modules(f"{problem}.textbook")]
    assert not imported(path) & {"ortools", "numpy", *solver_modules}
    shared_name = {"magic": "lines", "digit": "SYMBOLS"}[problem]
    assert shared_name in used(MODULES[f"{problem}.textbook"])
    assert name == "puzzle" or shared_name not in used(path)
