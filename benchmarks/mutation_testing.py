"""Run mutmut on a seeded sample of mutants, and print each one that the tests did not detect.

pyproject.toml selects the modules and the tests. The mutated copy is in build/mutants.
"""

import argparse
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

ROOT = Path(__file__).parent.parent
MUTMUT = [sys.executable, "-m", "mutmut"]
DETECTED_STATUSES = ("killed", "timeout", "segfault")
# mutmut has no command that only generates, and it rejects a name that matches no mutant.
GENERATE_SCRIPT = """
from mutmut.__main__ import copy_also_copy_files, copy_src_dir, create_mutants
copy_src_dir(); copy_also_copy_files(); create_mutants(2)
"""


def read_statuses() -> dict[str, str]:
    """Return the status of each mutant, by its name."""
    output = subprocess.check_output([*MUTMUT, "results", "--all", "true"], cwd=ROOT, text=True)
    return dict(line.strip().split(": ") for line in output.splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300, help="the size of the sample")
    arguments = parser.parse_args()

    shutil.rmtree(ROOT / "build" / "mutants", ignore_errors=True)
    subprocess.run([sys.executable, "-c", GENERATE_SCRIPT], cwd=ROOT, stdout=sys.stderr, check=True)
    all_names = sorted(read_statuses())
    names = sorted(Random(arguments.seed).sample(all_names, arguments.count))
    subprocess.run([*MUTMUT, "run", *names], cwd=ROOT, stdout=sys.stderr, check=True)

    statuses = read_statuses()
    for name in names:
        if statuses[name] not in DETECTED_STATUSES:
            subprocess.run([*MUTMUT, "show", name], cwd=ROOT, check=True)
    totals = Counter(statuses[name] for name in names)
    summary = ", ".join(f"{count} {status}" for status, count in totals.most_common())
    print(f"{len(names)} of {len(all_names):,} mutants: {summary}")


if __name__ == "__main__":
    main()
