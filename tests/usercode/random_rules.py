"""Random rules with every kind of constraint, and their meaning in plain Python.

For a long run: python -m tests.usercode.random_rules FIRST_SEED LAST_SEED
A fault of CP-SAT's can kill the process, so that run gives the seeds to child processes.
"""

import faulthandler
import math
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import combinations, product
from random import Random

from ortools.sat.python.cp_model import Domain

from cpsolve import InputError, magic
from cpsolve.solver.sat import Tuning
from tests.support import solver

HANGING_SECONDS = 5
NUMBERS = [range(1, 10), range(1, 10), range(-4, 5), [0, 0, 0, 1, 1, 1, 2, 2, 2]]
OWN = {"p": (0, 1), "q": (0, 1), "u": (-1, 2), "v": (1, 3)}  # the rules' own variables


class Draw:
    """Writes random arguments. It uses few variables, so that they often repeat."""

    def __init__(self, rng):
        self.rng = rng
        self.variables = [f"x[{rng.randrange(3)}][{rng.randrange(3)}]" for _ in range(3)]
        self.variables += ["u", "v"]
        self.is_risky = rng.random() < 0.5  # otherwise it avoids what is mostly refused

    def number(self, low=-3, high=9):
        return str(self.rng.randint(low, high))

    def variable(self):
        return self.rng.choice(self.variables)

    def literal(self):
        return self.rng.choice(["p", "q", "~p", "~q"] * 3 + ["True", "False"])

    def affine(self, or_a_sum=True):
        variable = self.variable()
        shifted = f"{variable} + {self.number(-5, 3)}"
        others = [self.number(), shifted, f"2 * {variable}", f"9 - {variable}", "p", "~q"]
        if self.is_risky and or_a_sum:  # some constraints take more than an affine expression
            others += [f"{variable} + {self.variable()}", f"{variable} - {self.variable()}"]
        return self.rng.choice([variable] * 6 + others)

    def linear(self):
        both = f"{self.variable()} {self.rng.choice('+-')} {self.affine()}"
        return self.rng.choice([self.affine(), self.affine(), both])

    def small(self):
        return self.rng.choice([self.number(0, 3), self.number(1, 3), "v", "v", "u", "p"])

    def interval(self):
        start, end, literal = self.affine(or_a_sum=False), self.variable(), self.literal()
        fixed = self.number(0 if self.is_risky else 1, 4)
        size = self.small() if self.is_risky else "v"
        return self.rng.choice(
            [
                f"model.new_fixed_size_interval_var({start}, {fixed}, '')",
                f"model.new_optional_fixed_size_interval_var({start}, {fixed}, {literal}, '')",
                f"model.new_optional_interval_var({start}, {size}, {end}, {literal}, '')",
            ]
        )

    def arcs(self, first):
        pairs = self.rng.sample(list(product(range(3), repeat=2))[first:], self.rng.randint(3, 6))
        return "[" + ", ".join(f"({a}, {b}, {self.literal()})" for a, b in pairs) + "]"

    def many(self, one, length):
        return "[" + ", ".join(one() for _ in range(length)) + "]"

    def call(self, kind):
        n = self.rng.randint(1, 3)
        many, number, affine, linear = self.many, self.number, self.affine, self.linear
        sign = self.rng.choice(["==", "!=", "<", "<=", ">", ">="])
        literals = many(self.literal, n)
        table = f"{many(affine, n)}, {many(lambda: many(lambda: number(0, 6), n), 6)}"
        moves = [(a, b, self.rng.randrange(2)) for a in range(2) for b in range(-1, 8)]
        events = f"{many(affine, n)}, {many(lambda: self.rng.choice([number(-3, 3), 'u']), n)}"
        index = self.rng.choice([number(0, n), self.variable(), f"{self.variable()} - 2", "~p"])
        positive = self.rng.choice([number(1, 4), "v", "p", "u + 1", f"{self.variable()} + 4"])
        division = f"{linear()}, {linear()}, {linear() if self.is_risky else positive}"
        levels = f"{number(-2, 0)}, {number(0, 3)}"
        arguments = {
            "add": f"{self.variable()} + {linear()} {sign} {linear()}",
            "add_linear_constraint": f"{linear()}, {number(-3, 4)}, {number(2, 9)}",
            "add_linear_expression_in_domain": f"{linear()}, values({many(number, 5)})",
            "add_all_different": many(affine, n + 1),
            "add_element": f"{index}, {many(affine, n + 1)}, {affine()}",
            "add_circuit": self.arcs(first=0),
            "add_multiple_circuit": self.arcs(first=1),  # the depot may have no loop
            "add_allowed_assignments": table,
            "add_forbidden_assignments": table,
            "add_automaton": f"{many(affine, n)}, 0, [1], {self.rng.sample(moves, 14)}",
            "add_inverse": f"{many(self.small, n)}, {many(self.small, n)}",
            "add_reservoir_constraint": f"{events}, {levels}",
            "add_reservoir_constraint_with_active": f"{events}, {literals}, {levels}",
            "add_map_domain": f"{self.variable()}, [p, q], {number(0, 3)}",
            "add_implication": f"{self.literal()}, {self.literal()}",
            "add_min_equality": f"{linear()}, {many(linear, n)}",
            "add_max_equality": f"{linear()}, {many(linear, n)}",
            "add_abs_equality": f"{linear()}, {linear()}",
            "add_division_equality": division,
            "add_modulo_equality": division,
            "add_multiplication_equality": f"{linear()}, {many(linear, n)}",
            "add_no_overlap": many(self.interval, n + 1),
            "add_no_overlap_2d": f"{many(self.interval, n + 1)}, {many(self.interval, n + 1)}",
            "add_cumulative": f"{many(self.interval, n)}, {many(self.small, n)}, {self.small()}",
            "add_assumption": self.literal(),
        }
        return f"model.{kind}({arguments.get(kind, literals)})"


class Bit(int):
    def __invert__(self):
        return Bit(1 - self)


class Verdict:
    def __init__(self, holds):
        self.holds = holds

    def only_enforce_if(self, literals):
        self.holds = self.holds or not all(literals)


def is_tour(arcs, depot=None):
    """Every node is left and entered once, but for a depot, and all that move are connected."""
    nodes = {node for a, b, _ in arcs for node in (a, b)}
    used = [(a, b) for a, b, literal in arcs if literal]
    leaving, entering = Counter(a for a, _ in used), Counter(b for _, b in used)
    if any((leaving[node], entering[node]) != (1, 1) for node in nodes - {depot}):
        return False
    moving = [(a, b) for a, b in used if a != b]
    reached = {depot} if depot is not None else {a for a, _ in moving[:1]}
    for _ in nodes:
        reached |= {b for a, b in moving if a in reached}
    return all(a in reached for a, _ in moving)


def is_accepted(labels, state, final_states, moves):
    for label in labels:
        state = {(a, b): c for a, b, c in moves}.get((state, label))
    return state in final_states


def stays_between(times, changes, actives, low, high):
    events = [
        (time, change) for time, change, on in zip(times, changes, actives, strict=True) if on
    ]
    return all(low <= sum(c for t, c in events if t <= now) <= high for now, _ in events)


def are_apart(first, second):
    return first is None or second is None or first[1] <= second[0] or second[1] <= first[0]


def fits_capacity(intervals, demands, capacity):
    tasks = [(*each, demand) for each, demand in zip(intervals, demands, strict=True) if each]
    loads = [sum(d for start, end, d in tasks if start <= now < end) for now, _, _ in tasks]
    return max(loads, default=0) <= capacity


MEANINGS = {
    "add": lambda holds: holds,
    "add_linear_constraint": lambda a, low, high: low <= a <= high,
    "add_linear_expression_in_domain": lambda a, domain: a in domain,
    "add_all_different": lambda items: len(set(items)) == len(items),
    "add_element": lambda i, items, target: 0 <= i < len(items) and items[i] == target,
    "add_circuit": is_tour,
    "add_multiple_circuit": lambda arcs: is_tour(arcs, depot=0),
    "add_allowed_assignments": lambda items, table: items in table,
    "add_forbidden_assignments": lambda items, table: items not in table,
    "add_automaton": is_accepted,
    "add_inverse": lambda f, g: all(0 <= j < len(g) and g[j] == i for i, j in enumerate(f)),
    "add_reservoir_constraint": lambda t, c, *ends: stays_between(t, c, [True] * len(t), *ends),
    "add_reservoir_constraint_with_active": stays_between,
    "add_map_domain": lambda a, bits, low: all(b == (a == i) for i, b in enumerate(bits, low)),
    "add_implication": lambda a, b: b or not a,
    "add_bool_or": any,
    "add_at_least_one": any,
    "add_bool_and": all,
    "add_at_most_one": lambda bits: sum(bits) <= 1,
    "add_exactly_one": lambda bits: sum(bits) == 1,
    "add_bool_xor": lambda bits: sum(bits) % 2 == 1,
    "add_min_equality": lambda target, items: target == min(items),
    "add_max_equality": lambda target, items: target == max(items),
    "add_abs_equality": lambda target, a: target == abs(a),
    "add_division_equality": lambda target, a, b: b != 0 and target == a // b,
    "add_modulo_equality": lambda target, a, b: b != 0 and target == a % b,
    "add_multiplication_equality": lambda target, items: target == math.prod(items),
    "add_no_overlap": lambda spans: all(are_apart(*two) for two in combinations(spans, 2)),
    "add_no_overlap_2d": lambda xs, ys: all(
        are_apart(xs[i], xs[j]) or are_apart(ys[i], ys[j])
        for i, j in combinations(range(len(xs)), 2)
    ),
    "add_cumulative": fits_capacity,
    "add_assumption": bool,
    "add_assumptions": all,
}
RETURN_NOTHING = ("add_map_domain", "add_assumption", "add_assumptions")


class PlainModel:
    """Takes the place of a CpModel when each variable has a value."""

    def __init__(self, values):
        self.verdicts = []
        self._values = values

    def new_int_var(self, low, high, name):
        return Bit(self._values[name]) if (low, high) == (0, 1) else self._values[name]

    def new_optional_interval_var(self, start, size, end, is_present, name):
        self.verdicts.append(Verdict(not is_present or (size >= 0 and start + size == end)))
        return (start, end) if is_present else None

    def new_optional_fixed_size_interval_var(self, start, size, is_present, name):
        return (start, start + size) if is_present else None

    def new_fixed_size_interval_var(self, start, size, name):
        return start, start + size

    def __getattr__(self, kind):
        def add(*arguments):
            self.verdicts.append(Verdict(MEANINGS[kind](*arguments)))
            return self.verdicts[-1]

        return add


def random_rules(seed):
    """Return the numbers and the source. The seeds go through the kinds in turn."""
    rng = Random(seed)
    draw = Draw(rng)
    lines = [f"{name} = model.new_int_var({a}, {b}, '{name}')" for name, (a, b) in OWN.items()]
    kinds = [
        list(MEANINGS)[seed % len(MEANINGS)],
        *rng.sample(list(MEANINGS), rng.choice([0, 0, 1])),
    ]
    for kind in kinds:
        lines.append(draw.call(kind))
        if kind not in RETURN_NOTHING and rng.random() < 0.5:
            lines[-1] += f".only_enforce_if({draw.many(draw.literal, rng.choice([1, 1, 2]))})"
    for name in "pq":  # the square has a say in each Boolean
        literal = rng.choice(["", "~"]) + name
        lines.append(
            f"model.add({draw.variable()} <= {draw.number(0, 6)}).only_enforce_if([{literal}])"
        )
        lines.append(f"model.add({draw.variable()} + {name} >= {draw.number(-4, 3)})")
        lines.append(f"model.add_bool_xor([{name}, ~{name}])")  # so that it is not refused as free
    return rng.choice(NUMBERS), "def rules(model, x):\n" + "".join(f"    {s}\n" for s in lines)


def function_of(source, values):
    names = {"values": values}
    exec(source, names)
    return names["rules"]


def obeys(square, rules):
    for values in product(*(range(low, high + 1) for low, high in OWN.values())):
        model = PlainModel(dict(zip(OWN, values, strict=True)))
        rules(model, square.rows)
        if all(verdict.holds for verdict in model.verdicts):
            return True
    return False


@cache
def all_squares(numbers):
    return list(magic.solutions(numbers, method="dfs"))


def check(seed):
    """Assert that cpsolve agrees with plain Python, and return its refusal if it has one."""

    numbers, source = random_rules(seed)
    plain_rules = function_of(source, values=list)
    rules = function_of(source, values=Domain.from_values)
    expected = [square for square in all_squares(tuple(numbers)) if obeys(square, plain_rules)]
    said = f"seed {seed}: {list(numbers)}\n{source}"
    try:
        assert magic.count(numbers, rules=rules) == len(expected), said
    except InputError as refusal:
        assert ", line " in str(refusal) and "{" not in str(refusal), f"{said}{refusal}"
        return str(refusal)
    assert magic.count(numbers, rules=rules, method="plain") == len(expected), said
    assert magic.solve(numbers, rules=rules) == next(iter(expected), None), said
    model, _ = magic.build_model(numbers, rules=rules)
    tuned = solver().tuned(Tuning(presolve=True, lp=seed % 3))  # as at the higher orders
    assert (tuned.solve(model) is not None) == bool(expected), f"with presolve, {said}"
    return None


def check_each(seeds):
    for seed in seeds:
        print(seed, end=" ", flush=True)
        faulthandler.dump_traceback_later(HANGING_SECONDS, exit=True)
        try:
            print(check(seed) or "agrees")
        except AssertionError as error:
            print("DIFFERS")
            print(error, file=sys.stderr)


def check_in_children(first, last):
    outcomes = Counter()
    while first <= last:
        command = [sys.executable, "-m", __spec__.name, "child", str(first), str(last)]
        child = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        for line in child.stdout.splitlines():
            seed, _, outcome = line.partition(" ")
            outcomes[outcome.split(": ", 1)[-1][:70] or "DIES"] += 1
            first = int(seed) + 1
        if child.returncode:
            print(f"dies on seed {first - 1}:", *random_rules(first - 1), file=sys.stderr)
    for outcome, count in outcomes.most_common():
        print(count, outcome)


if __name__ == "__main__":
    first, last = map(int, sys.argv[-2:])
    if sys.argv[1] == "child":
        check_each(range(first, last + 1))
    else:
        check_in_children(first, last)
