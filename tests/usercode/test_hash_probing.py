"""A lookup in a set or a dict is either independent of the values, or rejected."""

import pytest

from cpsolve import magic
from tests.usercode.files import counted, written

LARGE = "t = model.new_int_var(0, 10**9, 't')\nmodel.add(t == 100 * x[0][0])\n"


@pytest.mark.parametrize(
    "body",
    [
        "model.add(x[0][0] not in {9: 'last value'})",
        "model.add(x[0][0] not in frozendict({1: 'first value'}))",
        "rules.table = {2: 1}\nmodel.add(x[0][0] not in rules.table)",
        "model.add(x[0][0] not in {2.0})",
        "key = (x[0][0], x[0][1])\nmodel.add(key not in {(2, 7)})",
        "pairs = {(x[0][0], x[0][1]): 1}\nmodel.add((2, 7) not in pairs)",
        "pair = frozenset(x[0][:2])\nmodel.add(pair not in {frozenset((2, 7))})",
        "model.add(hash(x[0][0]) == 2)",
        "model.add(list({x[0][0], x[0][1]})[0] == 2)",
        "try: found = x[0][0] in {2}\nexcept TypeError: found = False\nmodel.add(found)",
        LARGE + "model.add(t not in {200})",
        LARGE + "model.add(t not in {200: 1})",
        LARGE + "names = {t: 't'}\ntable = {200: 1}\nmodel.add(table.get(t, 0) == 0)",
        LARGE + "import collections\nmodel.add(collections.Counter([200])[t] == 0)",
        "u, v = (model.new_int_var(0, 3, '') for _ in 'uv')\nmodel.add(len({u, v}) == 2)",
        "u = model.new_int_var(2, 3, '')\nmodel.add(u not in set(x[0]))",
        "p = model.new_bool_var('p')\nmodel.add(~p in {1})",
    ],
)
def test_lookup_that_depends_on_a_value_is_rejected(cli, body):
    code, out, err = counted(cli, body)
    assert (code, out) == (2, "")
    assert "Python asks" in err


@pytest.mark.parametrize(
    "body",
    [
        "limits = {t: 200}\nmodel.add(t > limits[t])",
        "limits = {}\nif t not in limits: limits[t] = 200\nmodel.add(t > limits.get(t))",
        "limits = {(t, i): 100 * i for i in range(3)}\nmodel.add(t > limits[t, 2])",
        "for v, low in dict(zip([t], [200])).items(): model.add(v > low)",
        "def build(): return {t: 200}\nother = build()\nmodel.add(t > other[t])",
        "p, q = model.new_bool_var('p'), model.new_bool_var('q')\n"
        "def has(table, key): return key in table\nlimits = {p: 1, ~p: 2, q: 3}\n"
        "if all(has(limits, key) for key in (p, ~p, q)): model.add(t > 100 * limits[~p])",
    ],
)
def test_own_variable_is_a_valid_dict_key_with_any_domain(cli, body):
    assert counted(cli, LARGE + body) == (0, "6\n", "")


def test_lookup_of_a_value_past_the_first_hundred_is_rejected(cli):
    rules = written("model.add(x[0][0] not in {121})")
    assert "Python asks whether" in cli("magic", "--order", 11, "--any", "--rules", rules).err


def test_call_count_does_not_depend_on_unrelated_sets():
    def count_calls():
        calls = []

        def rules(model, x):
            calls.append(x[0][0] in set(x[0]))

        assert magic.count(range(1, 10), rules=rules) == 8
        return len(calls)

    expected_count = count_calls()
    unrelated_sets = [{(i // 16, i % 16)} for i in range(256)]
    assert (count_calls(), len(unrelated_sets)) == (expected_count, 256)
