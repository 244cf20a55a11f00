"""Rules and formulations of the user's own. The expected values come from brute force."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import Domain

from cpsolve import InputError, SolverError, digit
from cpsolve.digit.solving.formulations import FORMULATIONS
from tests.depth import scale_count
from tests.digit.solving.test_search import puzzles
from tests.support import exercise


@pytest.mark.parametrize("method", ["auto", *FORMULATIONS])
def test_known_answers(method):
    pandigital = {"blanks": "123456789", "rules": exercise("pandigital"), "method": method}
    assert digit.count("** *** ****", **pandigital) == 7
    assert next(digit.solutions("** *** ****", **pandigital)) == (12, 483, 5796)
    two = digit.solutions("*** *** ******", rules=exercise("alphametic"), method=method)
    assert list(two) == [(165, 972, 160380), (218, 965, 210370), (345, 986, 340170)]


def ordered(model, numbers, digits):
    model.add(numbers[0] > numbers[1])


def slack(model, numbers, digits):
    model.add(digits[-1][0] + model.new_int_var(0, 10**6, "slack") >= 500)
    model.add(digits[0][-1] != 2)


def either(model, numbers, digits):
    small, odd = model.new_bool_var("small"), model.new_bool_var("odd")
    model.add(numbers[0] < 5).only_enforce_if(small)
    model.add(digits[-1][-1] == 2 * model.new_int_var(0, 4, "half") + 1).only_enforce_if(odd)
    model.add_bool_or(small, odd)


def narrowed(model, numbers, digits):
    digits[1][0].domain = cp_model.Domain(3, 7)


RULES = {
    ordered: lambda s: s[0] > s[1],
    slack: lambda s: s[0] % 10 != 2,
    either: lambda s: s[0] < 5 or s[-1] % 2 == 1,
    narrowed: lambda s: str(s[1])[0] in "34567",
}


def own(model, words):
    numbers = []
    for word in words:
        number = 0
        for i, shown in enumerate(word):
            low, high = (int(i == 0), 9) if shown == "*" else (int(shown), int(shown))
            number = 10 * number + model.new_int_var(low, high, "")
        model.add(number >= 10 ** (len(word) - 1))
        numbers.append(number)
    model.add_multiplication_equality(numbers[2], numbers[:2])
    return numbers


def repaired_by_filtering(text, holds):
    """The text and edits of the repair, by a search of its own over the DFS's solutions."""
    every = digit.solutions(re.sub(r"\d", "*", text), method="dfs")
    written = [" ".join(map(str, solution)) for solution in every if holds(solution)]

    def extend(done, alive, edits):
        i = len(done)
        if not alive or edits < 0 or i == len(text):
            return done if edits == 0 and len(alive) == 1 else None
        for symbol in " " if text[i] == " " else "*0123456789" if edits else text[i]:
            matching = [each for each in alive if symbol in ("*", each[i])]
            if found := extend(done + symbol, matching, edits - (symbol != text[i])):
                return found
        return None

    repairs = ((extend("", written, edits), edits) for edits in range(len(text)))
    return next((repair for repair in repairs if repair[0]), None)


@given(puzzles(largest=30), st.lists(st.sampled_from(list(RULES)), min_size=1, max_size=2))
@settings(max_examples=scale_count(15))
def test_random_rules_against_filtering_the_dfs(text, chosen):
    def rules(*arguments):
        for rule in chosen:
            rule(*arguments)

    def holds(solution):
        return all(RULES[rule](solution) for rule in chosen)

    expected = list(filter(holds, digit.solutions(text, method="dfs")))
    repair = repaired_by_filtering(text, holds)
    for method in ["auto", *FORMULATIONS, own]:
        assert list(digit.solutions(text, rules=rules, method=method)) == expected, method
        assert digit.count(text, rules=rules, method=method) == len(expected), method
        if method not in ("plain", own) or repair is None or repair[1] < 2:
            found = digit.repair(text, rules=rules, method=method)
            assert (found and (str(found.puzzle), found.edits)) == repair, method


def test_mirror_images_are_not_remembered_under_rules():
    told = []
    repair = digit.repair("** ** ***", rules=ordered, trace=told.append)
    assert (str(repair.puzzle), repair.edits) == repaired_by_filtering("** ** ***", RULES[ordered])
    assert "left out under the rules: mirror images" in told
    told.clear()
    assert str(digit.repair("** ** ***", trace=told.append).puzzle) == "** ** 1*1"
    assert not any("left out" in line for line in told)


def test_rules_that_leave_nothing_are_named():
    told = []
    assert digit.repair("* ** ***", rules=ordered, trace=told.append) is None
    assert told[-2] == "there are such multiplications, but none obeys the rules"
    assert list(digit.solutions("2 2 5", rules=ordered, trace=told.append)) == []
    assert told[-2] == "no multiplication fits the puzzle"


def test_a_users_formulation_gets_the_loop_and_the_blanks():
    assert digit.repair("2 05 10", method=own) == digit.repair("2 05 10", method="dfs")
    assert list(digit.solutions("* * **", blanks="2357", method=own)) == [
        (5, 5, 25),
        (5, 7, 35),
        (7, 5, 35),
    ]


@pytest.mark.parametrize("question", [digit.count, lambda *a, **k: list(digit.solutions(*a, **k))])
def test_a_wrong_formulation_gives_no_count_and_no_list(question):
    def ignores_the_puzzle(model, words):
        return [model.new_int_var(1, 99, "") for _ in words]

    with pytest.raises(SolverError, match=r"ignores_the_puzzle gives .* does not solve"):
        question("7 ** 8*", method=ignores_the_puzzle)


def test_build_model_has_the_rules():
    model, numbers = digit.build_model("* * 6", rules=narrowed)
    model.minimize(numbers[1])
    solver = cp_model.CpSolver()
    assert solver.solve(model) == cp_model.OPTIMAL
    assert [solver.value(number) for number in numbers] == [2, 3, 6]
    with pytest.raises(InputError):
        digit.build_model("* * 6", rules=5)


def test_a_narrowed_domain_outlives_each_candidate_in_the_model_of_digits_alone():
    def from_3_to_7(model, numbers, digits):
        digits[1][0].domain = Domain(3, 7)

    assert digit.count("111111111 * *********", rules=from_3_to_7) == 5
    assert digit.count("111111111 * ********* *********", rules=from_3_to_7) == 5


def test_a_number_has_a_variable_up_to_16_digits():
    def odd(model, numbers, digits):
        model.add_modulo_equality(1, numbers[2], 2)

    assert digit.count(f"111111111 11111111 {111111111 * 11111111}", rules=odd) == 1
    with pytest.raises(InputError, match="17 digits"):
        digit.count(f"111111111 111111111 {111111111**2}", rules=odd)
    with pytest.raises(InputError, match="too long for one CP-SAT variable"):
        digit.count(f"111111111 111111111 {111111111**2}", method="plain")
