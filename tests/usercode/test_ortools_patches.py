"""OR-Tools' classes are modified only while a user's function runs."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from ortools.sat.python import cp_model_helper

from cpsolve import InputError, magic
from tests.support import ROOT

# This takes the snapshot before cpsolve is imported, and a crash costs only this process.
LARGE_SUM_SCRIPT = """
import threading
from ortools.sat.python import cp_model, cp_model_helper

def get_attributes():
    classes = [each for each in vars(cp_model_helper).values() if isinstance(each, type)]
    return [dict(vars(each)) for each in [*classes, cp_model.CpModel]]

def add_large_sums(model):
    literals = [model.new_bool_var("") for _ in range(200_000)]
    model.add(sum(literals) == 3)
    total = 0
    for literal in literals:
        total += literal
    model.add(total == 3)

def rules(model, x):
    if not threads:
        threads.append(threading.Thread(target=add_large_sums, args=[cp_model.CpModel()]))
        threads[0].start()
        threads[0].join()
    total = 0
    for _ in range(200_000):
        total += x[0][0]
    model.add(total == 400_000)

threads = []
expected = get_attributes()
from cpsolve import magic
print(magic.count(range(1, 10), rules=rules), get_attributes() == expected)
add_large_sums(cp_model.CpModel())
"""


def get_class_attributes():
    return [dict(vars(each)) for each in vars(cp_model_helper).values() if isinstance(each, type)]


def test_large_sums_work_inside_beside_and_after_a_rule():
    command = [sys.executable, "-c", LARGE_SUM_SCRIPT]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "2 True\n"


def test_patches_stay_until_the_last_thread_leaves():
    expected_attributes = get_class_attributes()
    has_entered, other_has_left = threading.Event(), threading.Event()

    def wait_then_branch(model, x):
        has_entered.set()
        other_has_left.wait(30)
        model.add(x[0][0] == x[0][1] + 1 or x[0][0] == 2)

    with ThreadPoolExecutor() as pool:
        future = pool.submit(magic.count, range(1, 10), rules=wait_then_branch)
        has_entered.wait(30)
        assert magic.count(range(1, 10), rules=lambda model, x: model.add(x[0][0] == 2)) == 2
        other_has_left.set()
        with pytest.raises(InputError, match="Python asks whether"):
            future.result()
    assert get_class_attributes() == expected_attributes
