"""The guard: Python gets a truth about variables only if it is the same for all their values.

`if`, `or`, `not`, `in`, a chain and the comparison of lists all end in `bool(comparison)`.
`ortools_patches.py` routes that call here, with the other operations in which an expression does
not behave as an integer. Each handler first receives OR-Tools' original method.
"""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ortools.sat.python.cp_model import BoundedLinearExpression, Domain, IntVar, LinearExpr
from ortools.sat.python.cp_model_helper import FlatFloatExpr, FlatIntExpr, Literal

from cpsolve.text.phrases import printable
from cpsolve.usercode import remedies
from cpsolve.usercode.ortools_patches import route_to_guard
from cpsolve.usercode.source import Files, Slip, Statement

ADDITIONS_PER_FLATTENING = 499  # OR-Tools frees nested sums recursively, and can overflow the stack
MOST_WRITTEN_TERMS = 4
NUMBER_PARSE_ERROR = re.compile(r"invalid literal for int|could not convert string to float")

type OriginalMethod = Callable[..., Any]


class Guard:
    """Answers or refuses what one call of a user's function asks about variables."""

    def __init__(self, source: Files, given: Sequence[IntVar], are_different: bool) -> None:
        self.source = source
        self.given = {variable.index for variable in given}
        self.are_different = are_different
        self.refusal: Slip | None = None  # it is kept, since an `except` may hide it
        self.narrowed: dict[int, Statement] = {}  # where each variable's domain was last set
        self.has_string_conversion = False
        self._addition_count = 0

    @contextmanager
    def watching(self) -> Iterator[None]:
        try:
            with route_to_guard(self):
                yield
        except ValueError as error:
            if self.has_string_conversion and NUMBER_PARSE_ERROR.search(str(error)):
                statement = self.source.raising(error.__cause__ or error)
                if statement and not self.refusal:
                    self.refusal = statement.refused(remedies.STRING)
            raise
        finally:
            if self.refusal:
                raise self.refusal

    def reject(self, message: str) -> Slip:
        """Return the error that rejects the running statement, and keep it for the call's end."""
        self.refusal = self.refusal or self.source.running().refused(message)
        return self.refusal

    def reject_comparison(self, comparison: BoundedLinearExpression) -> Slip:
        question = f"whether {written(comparison)}"
        statement = self.source.running()
        return self.reject(remedies.for_question(question, statement, asks_identity(comparison)))

    def evaluate_comparison(self, comparison: BoundedLinearExpression) -> bool | None:
        """Return the truth value that all values of the variables give, or None if they differ."""
        values = values_of(comparison)
        is_identity = asks_identity(comparison)
        if is_identity and not self.given:  # a formulation, whose answers are checked
            return not comparison.bounds.contains(0)
        if is_identity and self.are_different and self.are_given(comparison.vars):
            values = values.intersection_with(Domain(0, 0).complement())
        if values.is_included_in(comparison.bounds):
            return True
        return None if values.overlaps_with(comparison.bounds) else False

    def are_given(self, variables: Sequence[Literal]) -> bool:
        return all(variable.index in self.given for variable in variables)

    def convert_to_bool(self, original: OriginalMethod, operand: Any) -> bool:
        comparison = operand if isinstance(operand, BoundedLinearExpression) else operand != 0
        if (truth_value := self.evaluate_comparison(comparison)) is None:
            raise self.reject_comparison(comparison)
        return truth_value

    def compare_truth_value(
        self, original: OriginalMethod, comparison: BoundedLinearExpression, *others: Any
    ) -> Any:
        """Apply `==`, `!=` or `hash` to the truth value. OR-Tools would use the identity."""
        if others and others[0] is None:
            return NotImplemented
        if (truth_value := self.evaluate_comparison(comparison)) is None:
            raise self.reject(remedies.COMPARISON_AS_VALUE)
        return getattr(operator, original.__name__, hash)(truth_value, *others)

    def compare_expressions(self, original: OriginalMethod, left: LinearExpr, right: Any) -> Any:
        return original(left, right)

    def hash_variable(self, original: OriginalMethod, variable: Literal) -> int:
        return int(original(variable))

    def convert_to_string(self, original: OriginalMethod, operand: object) -> str:
        self.has_string_conversion = True
        return str(original(operand))

    def multiply(self, original: OriginalMethod, expression: LinearExpr, factor: Any) -> Any:
        """Reject a coefficient past 64 bits, which OR-Tools would wrap around."""
        product = original(expression, factor)
        if not isinstance(expression, Literal):
            terms = FlatFloatExpr(expression)
            if max(map(abs, [terms.offset, *terms.coeffs])) * abs(float(factor)) >= 2**63:
                raise self.reject(remedies.OVERFLOW)
        return product

    # `total += term` must create a new sum. OR-Tools would mutate `total` under all its aliases.

    def add_without_mutation(self, original: OriginalMethod, total: LinearExpr, term: Any) -> Any:
        return self._limit_nesting(total + term)

    def subtract_without_mutation(
        self, original: OriginalMethod, total: LinearExpr, term: Any
    ) -> Any:
        return self._limit_nesting(total - term)

    def _limit_nesting(self, total: LinearExpr) -> LinearExpr:
        self._addition_count += 1
        is_due = self._addition_count % ADDITIONS_PER_FLATTENING == 0
        return FlatIntExpr(total) if is_due and total.is_integer() else total

    def set_domain(self, original: OriginalMethod, variable: IntVar, domain: Domain) -> IntVar:
        self.narrowed[variable.index] = self.source.running()
        original(variable, domain)
        return variable


def asks_identity(comparison: BoundedLinearExpression) -> bool:
    """Tell whether it is `a == b` or `a != b`, on two bare variables."""
    is_difference = sorted(comparison.coeffs) == [-1, 1] and comparison.offset == 0
    zero = Domain(0, 0)
    signs = [zero.flattened_intervals(), zero.complement().flattened_intervals()]
    return is_difference and comparison.bounds.flattened_intervals() in signs


def written(comparison: BoundedLinearExpression) -> str:
    if len(comparison.vars) > MOST_WRITTEN_TERMS:
        return "a comparison is true"
    with route_to_guard(None):  # this conversion to a string is not the user's
        if asks_identity(comparison):
            sign = " == " if comparison.bounds.contains(0) else " != "
            return printable(sign.join(map(str, comparison.vars)))
        return printable(str(comparison))


def values_of(linear: BoundedLinearExpression | FlatIntExpr) -> Domain:
    """Return a domain that holds every value of a sum, or of a comparison's left side."""
    terms = list(zip(linear.coeffs, linear.vars, strict=True))
    values = Domain(linear.offset, linear.offset)
    for weight, variable in terms:
        if len(terms) == 1 and weight == 1:
            return values.addition_with(variable.domain)
        ends = [weight * variable.domain.min(), weight * variable.domain.max()]
        if max(map(abs, ends)) >= 2**62:
            return Domain.all_values()
        values = values.addition_with(Domain(min(ends), max(ends)))
    return values
