"""CP-SAT's own faults do not reach the user."""

import pytest
from ortools.sat.python.cp_model import CpModel

from tests.depth import scale_count
from tests.usercode import random_rules
from tests.usercode.files import counted, written

B = "b = model.new_bool_var('b')\n"


def test_the_random_rules_have_every_kind_of_constraint():
    kinds = {name for name in dir(CpModel) if name.startswith("add")}
    assert kinds - random_rules.MEANINGS.keys() == {"add_hint", "add_decision_strategy"}


@pytest.mark.parametrize("kind", range(len(random_rules.MEANINGS)), ids=list(random_rules.MEANINGS))
def test_random_rules_mean_what_they_mean_in_plain_python(kind):
    seeds = range(kind, 10**6, len(random_rules.MEANINGS))
    refusals = [random_rules.check(seed) for seed in seeds[: scale_count(4)]]
    assert None in refusals


@pytest.mark.parametrize("seed", [70, 594, 2124, 3622, 5884, 7041, 7820, 11738])
def test_the_seeds_that_a_long_run_found(seed):
    assert random_rules.check(seed) is None


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("model.add_division_equality(1, 7, x[0][0] - 1)", 4),  # the corner is 6 or 8
        ("q = model.new_int_var(1, 5, 'q')\nmodel.add_division_equality(q, q, 2)", 0),
        (
            B + "model.add_modulo_equality(0, x[0][0] - 5, x[0][1] - 1).only_enforce_if(b)\n"
            "model.add(x[0][0] == 2).only_enforce_if(~b)",
            2,
        ),
    ],
)
def test_a_division_is_restated(cli, body, count):
    assert counted(cli, body)[:2] == (0, f"{count}\n")


@pytest.mark.parametrize("method", ["auto", "plain"])
@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ("add_multiplication_equality(-9, x[0][0] - 5, x[2][2] - 5)", 4),  # corners 2 and 8
        ("add_max_equality(x[0][0], [])", 2),
        ("add_min_equality(x[0][0], [])", 2),
    ],
)
def test_an_enforced_constraint_holds_or_is_switched_off(cli, rule, count, method):
    rules = written(
        f"{B}model.{rule}.only_enforce_if(b)\nmodel.add(x[0][0] == 2).only_enforce_if(~b)"
    )
    ran = cli("magic", "--order", 3, "--count", "--rules", rules, "--method", method)
    assert ran == (0, f"{count}\n", "")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("model.add_division_equality(3, 12, x[0][0] - x[0][2])", "the divisor can be negative"),
        ("model.add_modulo_equality(0, x[0][0], 0)", "the divisor is always 0"),
        (
            "model.add_modulo_equality(model.new_int_var(0, 1, ''), x[0][0] - 5, 2)",
            "can be negative",
        ),
        ("model.add(x[0][0] < model.new_int_var(3, 1, ''))", "this variable has no values"),
        ("model.add(x[0][0] * 2**62 + x[0][1] * 2**62 > 0)", "the numbers here can pass"),
    ],
)
def test_what_cannot_be_restated_is_refused_in_words(cli, body, said):
    code, out, err = counted(cli, body)
    assert (code, out, said in err, "{" in err) == (2, "", True, False)
