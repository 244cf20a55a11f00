"""The judge's input on stdin, solved by MiniZinc with Gecode."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--clues", type=Path)
parser.add_argument("--rule", default="none", help="the name of a rule in magic.mzn")
parser.add_argument("--pandiagonal", action="store_true")
parser.add_argument("--associative", action="store_true")
parser.add_argument("--count", action="store_true")
parser.add_argument("--any", action="store_true", help="print any square, not the smallest")
args = parser.parse_args()

n, *numbers = map(int, sys.stdin.read().split())
cells = args.clues.read_text().split() if args.clues else []
clues = {i: int(word) for i, word in enumerate(cells, 1) if word != "*"}
data = f"n={n}; numbers={numbers}; clue_cells={[*clues]}; clue_values={[*clues.values()]};"
data += f'rule="{args.rule}"; any_square={str(args.any).lower()};'
data += f"pandiagonal={str(args.pandiagonal).lower()};"
data += f"associative={str(args.associative).lower()};"
quiet = ["--soln-sep", "", "--unsat-msg", "", "--search-complete-msg", ""]
model = str(Path(__file__).with_name("magic.mzn"))
command = ["minizinc", "--solver", "gecode", *quiet, "-D", data, model]
if not args.count:
    os.execvp("minizinc", command)
# MiniZinc has a limit of its own here, because nobody could pass a signal on to it.
listed = subprocess.check_output([*command, "--all-solutions", "--time-limit", "31000"], text=True)
print(len(listed.split()) // (n * n + 1))
