"""Temporary patches that route operations on OR-Tools expressions to the active guard.

The patches are on OR-Tools' own classes, so they intercept an expression however it was created.
They are installed only while some thread is inside a user's function, and in a thread that has no
guard they call the original method.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from ortools.sat.python.cp_model import BoundedLinearExpression, IntVar, LinearExpr
from ortools.sat.python.cp_model_helper import Literal, NotBooleanVariable, SumArray

# For each patched method, the method of `Guard` that receives the original and its arguments.
HANDLER_NAMES: frozendict[tuple[type, str], str] = frozendict(
    {
        (BoundedLinearExpression, "__bool__"): "convert_to_bool",
        (LinearExpr, "__bool__"): "convert_to_bool",
        (Literal, "__bool__"): "convert_to_bool",
        (BoundedLinearExpression, "__eq__"): "compare_truth_value",
        (BoundedLinearExpression, "__ne__"): "compare_truth_value",
        (BoundedLinearExpression, "__hash__"): "compare_truth_value",
        (LinearExpr, "__eq__"): "compare_expressions",
        (Literal, "__hash__"): "hash_variable",
        (LinearExpr, "__mul__"): "multiply",
        (LinearExpr, "__rmul__"): "multiply",
        (SumArray, "__iadd__"): "add_without_mutation",
        (SumArray, "__isub__"): "subtract_without_mutation",
        (IntVar, "with_domain"): "set_domain",
    }
    | {
        (owner, name): "convert_to_string"
        for owner in (BoundedLinearExpression, LinearExpr, IntVar, NotBooleanVariable)
        for name in ("__str__", "__repr__")
    }
)

_NOT_DEFINED = sentinel("_NOT_DEFINED")
_active_guard: ContextVar[object] = ContextVar("guard", default=None)


def _create_dispatcher(original: Callable[..., Any], handler_name: str) -> Callable[..., Any]:
    def dispatch_call(*arguments: object, **keywords: object) -> Any:
        if (guard := _active_guard.get()) is None:
            return original(*arguments, **keywords)
        return getattr(guard, handler_name)(original, *arguments, **keywords)

    return dispatch_call


def _get_deepcopy(expression: LinearExpr) -> Callable[..., LinearExpr] | None:
    """A copy of an integer is that integer. OR-Tools would copy the whole model, or fail."""
    return None if _active_guard.get() is None else lambda memo: expression


class _PatchSet:
    """Installs the patches for the first guard that enters, and removes them after the last."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._guard_count = 0
        self._patches: dict[tuple[type, str], Any] = {
            (owner, name): _create_dispatcher(getattr(owner, name), handler_name)
            for (owner, name), handler_name in HANDLER_NAMES.items()
        }
        domain_setter = self._patches[IntVar, "with_domain"]
        self._patches[IntVar, "domain"] = vars(IntVar)["domain"].setter(domain_setter)
        self._patches[LinearExpr, "__deepcopy__"] = property(_get_deepcopy)
        self._originals = {
            (owner, name): vars(owner).get(name, _NOT_DEFINED) for owner, name in self._patches
        }

    def __enter__(self) -> None:
        with self._lock:
            self._guard_count += 1
            if self._guard_count == 1:
                for (owner, name), patch in self._patches.items():
                    setattr(owner, name, patch)

    def __exit__(self, *exception_info: object) -> None:
        with self._lock:
            self._guard_count -= 1
            if self._guard_count == 0:
                for (owner, name), original in self._originals.items():
                    if original is _NOT_DEFINED:
                        delattr(owner, name)
                    else:
                        setattr(owner, name, original)


_patch_set = _PatchSet()


@contextmanager
def route_to_guard(guard: object) -> Iterator[None]:
    """Send this thread's operations on expressions to `guard`, or to OR-Tools if it is None."""
    with _patch_set, _active_guard.set(guard):
        yield
