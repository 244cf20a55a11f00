"""Rejecting a set or dict lookup whose result depends on the value of a variable.

A set compares only keys with equal hashes, so `a in {2, 6}` never reaches the guard. If a function
hashes a variable, it is called again until that variable has had the hash of each value in its
domain, and once more with equal hashes for all variables. A lookup that depends on a value then
ends in `==`, which the guard rejects.

That is complete only for a variable with a small domain that is a key by itself. Any other use is
rejected, except for the user's own variables as dict keys, which stand for themselves.
"""

import ast
import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import batched
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import BoundedLinearExpression, Domain, IntVar, LinearExpr
from ortools.sat.python.cp_model_helper import Literal

from cpsolve.usercode import remedies
from cpsolve.usercode.guard import Guard, OriginalMethod
from cpsolve.usercode.recording import CallAgain, Recording
from cpsolve.usercode.source import CallSite, Files, called_name

MAX_PROBED_DOMAIN_SIZE = 400  # each value costs one call; this covers a cell of the largest square
# Python adds the types of the key and the container to a TypeError that `__hash__` raises.
UNHASHABLE_KEY_ERROR = re.compile(r"cannot use '(?P<key>[\w.]+)' as a (?P<container>\w+)")
DICT_STORE_METHODS = ("dict", "frozendict", "fromkeys", "setdefault", "update")


class KeyUse(NamedTuple):
    is_in_dict: bool
    is_whole_key: bool  # False for a variable in a tuple


class HashRecorder(Guard):
    """Records where each variable is hashed, and which comparisons are evaluated."""

    def __init__(self, source: Files, given: Sequence[IntVar], are_different: bool) -> None:
        super().__init__(source, given, are_different)
        self.domains: dict[int, Domain] = {}
        self.sites: dict[int, dict[CallSite, None]] = {}  # an ordered set for each variable index
        self.comparisons: set[tuple[object, ...]] = set()

    def hash_variable(self, original: OriginalMethod, variable: Literal) -> int:
        domain = variable.domain if isinstance(variable, IntVar) else Domain(0, 1)
        self.domains.setdefault(variable.index, domain)
        self.sites.setdefault(variable.index, {})[next(self.source.get_call_sites())] = None
        return super().hash_variable(original, variable)

    def evaluate_comparison(self, comparison: BoundedLinearExpression) -> bool | None:
        self.comparisons.add(_get_comparison_key(comparison))
        return super().evaluate_comparison(comparison)


class KeyTypeProbe(Guard):
    """Makes the variables unhashable at one call site, so that Python names the key's type."""

    def __init__(self, site: CallSite, *guard_arguments: Any) -> None:
        super().__init__(*guard_arguments)
        self._site = site

    def hash_variable(self, original: OriginalMethod, variable: Literal) -> int:
        if next(self.source.get_call_sites()) == self._site:
            raise TypeError
        return super().hash_variable(original, variable)


class CollisionProbe(Guard):
    """Gives each variable in `hashes`, by its index, that hash."""

    def __init__(
        self,
        recorder: HashRecorder,
        uses: Mapping[CallSite, KeyUse],
        hashes: Mapping[int, int],
        *guard_arguments: Any,
    ) -> None:
        super().__init__(*guard_arguments)
        self._recorded_comparisons = recorder.comparisons
        self._uses = uses
        self._hashes = hashes

    def hash_variable(self, original: OriginalMethod, variable: Literal) -> int:
        return self._hashes.get(variable.index, super().hash_variable(original, variable))

    def compare_expressions(self, original: OriginalMethod, left: LinearExpr, right: Any) -> Any:
        if all(
            isinstance(side, Literal) and side.index not in self.given for side in (left, right)
        ):
            use = self._uses.get(next(self.source.get_call_sites()))
            if use and (use.is_in_dict or not self.given):
                return left.index == right.index  # type: ignore[attr-defined]
        return original(left, right)

    def evaluate_comparison(self, comparison: BoundedLinearExpression) -> bool | None:
        truth_value = super().evaluate_comparison(comparison)
        # A cell with a clue equals its key, which the call without collisions did not find.
        is_new = _get_comparison_key(comparison) not in self._recorded_comparisons
        is_missed_key = is_new and comparison.vars and comparison.bounds.size() == 1
        return None if truth_value and is_missed_key else truth_value


def check_lookups(first: Recording, recorder: HashRecorder, call_again: CallAgain) -> None:
    """Raise an error for the first lookup that may depend on a value."""
    all_sites = dict.fromkeys(site for sites in recorder.sites.values() for site in sites)
    uses = {site: _detect_key_use(site, call_again) for site in all_sites}
    nodes = {site: site.find_node() for site in all_sites if uses[site].is_in_dict}
    probed_values: dict[int, list[int]] = {}
    for index, sites in recorder.sites.items():
        if index not in recorder.given and _is_only_a_dict_key(list(sites), nodes):
            continue
        domain = recorder.domains[index]
        for site in sites:
            # A frozenset can be a key itself, and then its elements are not hashed again.
            is_probeable = uses[site].is_whole_key and not site.statement.calls("frozenset")
            if not is_probeable or domain.size() > MAX_PROBED_DOMAIN_SIZE:
                raise site.statement.refused(remedies.get_lookup_hint(site.statement))
        intervals = batched(domain.flattened_intervals(), 2, strict=True)
        probed_values[index] = [value for low, high in intervals for value in range(low, high + 1)]

    # Adding the index keeps the variables from colliding with each other, which is quadratic.
    hash_assignments = [
        {i: hash(values[(i + shift) % len(values)]) for i, values in probed_values.items()}
        for shift in range(max(map(len, probed_values.values()), default=0))
    ]
    if not (recorder.are_different and probed_values.keys() <= recorder.given):
        hash_assignments.append(dict.fromkeys(probed_values, hash("variable")))
    expected_meaning = first.meaning() if probed_values else []
    for hashes in filter(None, hash_assignments):
        recording, _, error = call_again(partial(CollisionProbe, recorder, uses, hashes))
        # Other constraints show that the function depends on the iteration order of a set.
        if recording is None or recording.meaning() != expected_meaning:
            statement = recorder.source.raising(error.__cause__ or error) if error else None
            statement = statement or next(iter(all_sites)).statement
            raise statement.refused(remedies.get_lookup_hint(statement))


def _detect_key_use(site: CallSite, call_again: CallAgain) -> KeyUse:
    error = call_again(partial(KeyTypeProbe, site)).error
    match = UNHASHABLE_KEY_ERROR.match(str(error and (error.__cause__ or error)))
    if not match:  # `hash`, `functools.cache` and `Counter` name no container
        return KeyUse(is_in_dict=False, is_whole_key=False)
    return KeyUse(match["container"].endswith("dict"), match["key"].startswith("ortools."))


def _is_only_a_dict_key(sites: list[CallSite], nodes: Mapping[CallSite, ast.expr | None]) -> bool:
    """Return whether a variable is stored as a dict key, and is looked up only in such a dict.

    `nodes` has the expression of each call site whose container is a dict.
    """
    stores = [site for site in sites if _is_dict_store(nodes.get(site))]
    dict_names = {
        ast.unparse(node)
        for site in stores
        for node in site.statement.nodes
        if isinstance(node, ast.Name | ast.Attribute)
    }
    for site in set(sites).difference(stores):
        match nodes.get(site):
            case ast.Subscript() if stores:
                pass  # in a dict that lacks the variable, this raises a KeyError
            case ast.Compare(comparators=[container]) | ast.Call(ast.Attribute(container)):
                if ast.unparse(container).removesuffix(".keys()") not in dict_names:
                    return False
            case _:
                return False
    return True


def _is_dict_store(node: ast.expr | None) -> bool:
    match node:
        case ast.Dict() | ast.DictComp() | ast.Subscript(ctx=ast.Store()):
            return True
    return node is not None and called_name(node) in DICT_STORE_METHODS


def _get_comparison_key(comparison: BoundedLinearExpression) -> tuple[object, ...]:
    indices = tuple(variable.index for variable in comparison.vars)
    bounds = tuple(comparison.bounds.flattened_intervals())
    return indices, tuple(comparison.coeffs), comparison.offset, bounds
