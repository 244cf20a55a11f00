"""Each command at each stated limit, where a recursion as deep as the input would show."""

from itertools import islice
from pathlib import Path

import pytest

from cpsolve.digit import textbook
from cpsolve.solver.listing import ascending

NINES = 10**30 - 1
LONG = [NINES, NINES, *[9 * NINES] * 30, NINES**2]
FLAT = "20\n" + f"{10**15} " * 400


def line(numbers):
    return " ".join(map(str, numbers))


@pytest.mark.parametrize("method", ["auto", "dfs"])
def test_repairing_30_by_30_digits(cli, method):
    given = line([*LONG[:-1], LONG[-1] + 1])
    assert cli("digit", "--method", method, stdin=given) == (0, f"Case 1: {given[:-1]}*\n", "")


@pytest.mark.parametrize(
    "command", ["digit --count", "digit --all --svg p.svg", "explain digit", "compare digit"]
)
@pytest.mark.parametrize("given", [LONG, [10**8 - 1, 10**8 - 1, (10**8 - 1) ** 2]], ids=len)
def test_the_longest_factors(cli, command, given):
    code, out, _ = cli(*command.split(), stdin=line(given)[:-1] + "*")
    assert (code, bool(out)) == (0, True)


@pytest.mark.parametrize(
    "command",
    [
        "magic --count",
        "magic --all --svg p.svg",
        "magic --all --method dfs",
        "explain magic",
        "compare magic",
    ],
)
def test_the_largest_order_and_numbers(cli, command):
    code, out, _ = cli(*command.split(), stdin=FLAT)
    assert (code, bool(out)) == (0, True)


def test_rules_at_30_by_30_digits(cli):
    Path("rules.py").write_text("def rules(model, _, digits): model.add(digits[0][0] == 9)")
    assert cli("digit", "--count", "--rules", "rules.py", stdin=line(LONG)).out == "Case 1: 1\n"


def test_edits_of_a_long_text():
    first, second = islice(textbook.edited("*" * 1050, 1), 2)
    assert (first, second) == ("*" * 1049 + "0", "*" * 1049 + "1")


def test_ordering_with_thousands_of_unknowns():
    def up_to(limit, depth):
        return [(depth,)] * (limit if depth < 3000 else 1)

    assert list(ascending(0, up_to, lambda depth: [depth + 1], batch=2)) == [(3000,)]
