"""Random rules run as a model and on plain integers. The two agree, or the rule is refused."""

from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import pytest

from cpsolve import InputError, digit, magic
from tests.depth import scale_count
from tests.usercode.random_rules import PlainModel

# Each {} is drawn afresh. The rules see the values as a flat list v.
TRUTHS = [
    "{a} == {a}",
    "{a} != {a}",
    "{a} {sign} {n}",
    "{a} + {a} {sign} {a} + {n}",
    "{a} in [{a}, {a}]",
    "{a} not in ({a}, {n})",
    "{a} in {{{a}, {a}}}",
    "{a} in {{{n}, {n}}}",
    "{n} in {{{a}, {a}}}",
    "{n} not in set(v[:2])",
    "({a}, {a}) in {{({n}, {n}), ({n}, {n})}}",
    "tuple(v[:3]) in {{t for t in product(range(10), repeat=3) if sum(t) == 15}}",
    "({n}, {n}) in set(zip(v, v[1:]))",
    "{{{n}: True}}.get({a}, False)",
    "len({{{a}, {a}, {a}}}) == 3",
    "Counter(v[:3])[{a}] == 1",
    "v[:3].count({a}) == 1",
    "v.index({a}) < 2",
    "[{a}, {a}] {sign} [{a}, {a}]",
    "{a} == {a} != {a}",
    "max({a}, {a}) {sign} {n}",
    "'{n}' in str({a})",
    "str({a}) == str({a})",
    "any(c == {a} for c in v[:2])",
    "bool({a})",
]
STATEMENTS = [
    "model.add({truth})",
    "model.add({truth} or {rule})",
    "model.add({truth} and {rule})",
    "model.add(not ({truth}) or {rule})",
    "if {truth}: model.add({rule})",
    "try: model.add({rule} if {truth} else {rule})\n    except Exception: pass",
    "s = {a} + {a}; t = s; t += {a}; model.add(s {sign} 10); model.add(t > {n})",
    "model.add({rule}).only_enforce_if([{p}]); model.add({rule}).only_enforce_if([{p}])",
    "model.add({rule}).only_enforce_if([{p}]); model.add(p + {a} {sign} {n} + q)",
    "model.add({a} >= {a}); model.add_modulo_equality(1, {a} - {a}, 3)",
]
INPUTS = {
    "distinct": {"numbers": range(1, 10)},
    "around zero": {"numbers": range(-4, 5)},
    "repeats": {"numbers": [0, 0, 0, 1, 1, 1, 2, 2, 2]},
    "clues": {"numbers": range(1, 10), "clues": [[2, 7, None], [None] * 3, [None] * 3]},
    "digits": "1* * *2",
}
SEEDS = scale_count(40)


class Draw(dict):
    def __init__(self, rng):
        self.rng = rng

    def __missing__(self, kind):
        options = {
            "a": [f"v[{i}]" for i in range(4)],
            "n": ["0", "1", "2", "2", "4", "7", "7"],
            "p": ["p", "~p", "q", "~q"],
            "sign": ["==", "!=", "<", ">="],
            "rule": ["{a} {sign} {n}", "{a} < {a}"],
            "truth": TRUTHS,
            "statement": STATEMENTS,
        }
        return self.rng.choice(options[kind]).format_map(self)


def random_function(seed):
    text = (
        "def rules(model, *arguments):\n"
        "    v = [item for row in arguments[-1] for item in row]\n"
        "    p, q = model.new_int_var(0, 1, 'p'), model.new_int_var(0, 1, 'q')\n"
        f"    {Draw(Random(seed))['statement']}\n"
    )
    file = Path(f"rules{seed}.py").resolve()
    file.write_text(text)
    names = {"product": product, "Counter": Counter}
    exec(compile(text, file, "exec"), names)
    return text, names["rules"]


def holds(rules, rows):
    for p, q in product((0, 1), repeat=2):
        model = PlainModel({"p": p, "q": q})
        rules(model, [list(row) for row in rows])
        if all(verdict.holds for verdict in model.verdicts):
            return True
    return False


@cache
def every_solution(name):
    return solutions(name, method="dfs")


def solutions(name, **options):
    if name == "digits":
        found = digit.solutions(INPUTS[name], **options)
        return [[[int(each) for each in str(number)] for number in numbers] for numbers in found]
    return [square.rows for square in magic.solutions(**INPUTS[name], **options)]


@pytest.mark.parametrize("name", INPUTS)
def test_a_rule_means_what_it_means_on_plain_integers(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    accepted = 0
    for seed in range(SEEDS):
        text, rules = random_function(f"{name} {seed}")
        expected = [rows for rows in every_solution(name) if holds(rules, rows)]
        try:
            assert solutions(name, rules=rules) == expected, text
            accepted += 1
        except InputError as refusal:
            assert ".py, line " in str(refusal), text
            if "switch this rule off" in str(refusal) and text.count("only_enforce_if") == 2:
                assert expected == every_solution(name), text
    assert SEEDS // 10 < accepted < SEEDS
