"""How many cases a test runs. `pytest --thorough` sets `is_thorough` before collection."""

import pytest

THOROUGH_FACTOR = 10

is_thorough = False
thorough_only = pytest.mark.skipif(
    "not config.getoption('--thorough')", reason="it needs --thorough"
)


def scale_count(default_count):
    """Return the number of examples or seeds for this run."""
    return default_count * THOROUGH_FACTOR if is_thorough else default_count


def sample_cases(cases, step):
    """Return every `step`-th case, or all of them in a thorough run."""
    return list(cases)[:: 1 if is_thorough else step]
