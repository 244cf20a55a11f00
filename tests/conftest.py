import gc
import io
import os
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings

from cpsolve.commands.main import main
from tests import depth

gc.set_threshold(1_000_000)  # as the command line does


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="run the same tests at full depth")
    parser.addoption("--update-snapshots", action="store_true", help="rewrite contract.json")


def pytest_configure(config):
    depth.is_thorough = config.getoption("--thorough")
    settings.register_profile(
        "seeded",
        derandomize=True,
        deadline=None,
        max_examples=depth.scale_count(40),
        # Shrinking would only delay the verdict on a mutant.
        phases=[Phase.explicit, Phase.generate] if "MUTANT_UNDER_TEST" in os.environ else Phase,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command line in this process, in an empty directory."""
    monkeypatch.chdir(tmp_path)

    def run(*argv, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return Ran(main([str(word) for word in argv]), *capsys.readouterr())

    return run
