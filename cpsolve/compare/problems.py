"""What a comparison needs to know about each problem.

An input is a sequence of puzzles. A magic input has one, and a digit input may have many.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from cpsolve import digit, magic
from cpsolve.compare.digit import cases as digit_cases
from cpsolve.compare.digit import diagnosis as digit_diagnosis
from cpsolve.compare.digit import shrinking as digit_shrinking
from cpsolve.compare.evidence import Experiment, Level
from cpsolve.compare.magic import cases as magic_cases
from cpsolve.compare.magic import diagnosis as magic_diagnosis
from cpsolve.compare.magic import ladder as magic_ladder
from cpsolve.compare.magic import shrinking as magic_shrinking
from cpsolve.digit.solving.search import Search as DigitSearch
from cpsolve.errors import Fault
from cpsolve.magic.solving.search import Search as MagicSearch
from cpsolve.solver.listing import checked_limit
from cpsolve.statuses import Verdict

type AnySearch = MagicSearch | DigitSearch


@dataclass(frozen=True, eq=False)
class Problem[P]:
    """The functions and facts of one problem. Each function is described where it is defined."""

    name: str
    search: type[AnySearch]
    why_no_model: Callable[[P], str | None]
    write_solution: Callable[[P, tuple[int, ...]], str]

    # These make inputs.
    generate: Callable[[Random, bool], Iterator[Sequence[P]]]
    smaller_inputs: Callable[[Sequence[P]], Iterator[Sequence[P]]]
    size: Callable[[Sequence[P]], tuple[int, ...]]
    write_input: Callable[[Sequence[P]], str]

    # These describe inputs.
    is_like_the_judges: Callable[[Sequence[P]], bool]  # whether it may come without --strict
    level: Callable[[Sequence[P]], Level]

    # These write and check outputs. The first two strings are the expected and the actual output.
    answer: Callable[[P, int, Any], str]
    diagnose: Callable[[Sequence[P], str, str, Any], Fault | None]
    experiments: Callable[[Sequence[P], str, str, Verdict], Iterator[Experiment[P]]]
    advice_on_speed: Callable[[Sequence[P], bool, Callable[[Sequence[P]], bool]], list[str]]

    # These serve the marking of rules.
    as_arguments: Callable[[P, tuple[int, ...]], tuple[object, ...]]  # of `holds`
    log_solutions: Callable[..., float]
    with_fewer_solutions: Callable[..., str]
    quickly_counted: int  # CP-SAT counts about this many solutions of a large puzzle in a second

    # These describe the online judge.
    fits_the_judge: Callable[[P], bool]  # whether `write_input` can write all of a puzzle
    input_pattern: str  # a regular expression for the judge's input
    is_within_limits: Callable[[P], bool]
    timeout: float  # the judge's time limit, in seconds
    megabytes: int | None  # its limit on memory, if that is known
    ignores_trailing_space: bool  # at the end of a line, and empty lines at the end
    strictness: str  # the legal inputs that --strict adds

    def inputs(self, cases: int, seed: int, strict: bool = False) -> Iterator[Sequence[P]]:
        """Yield the first `cases` inputs that this seed generates."""
        return islice(self.generate(Random(seed), strict), checked_limit(cases))

    def output(self, puzzles: Sequence[P], search: AnySearch) -> str:
        """Solve each puzzle of an input, and return the answers in the judge's format."""
        answers = []
        for number, puzzle in enumerate(puzzles, 1):
            search.clock.restart()
            search.report.begin(f"Case {number}" if len(puzzles) > 1 else "")
            answers.append(self.answer(puzzle, number, search))
        return "".join(answers)


MAGIC = Problem(
    name="magic",
    search=magic.solving.search.Search,
    why_no_model=magic.solving.reasons.why_no_model,
    write_solution=lambda puzzle, grid: str(puzzle.square(grid)),
    generate=magic_cases.generate,
    smaller_inputs=magic_shrinking.smaller_inputs,
    size=magic_cases.size,
    write_input=magic_cases.write_input,
    is_like_the_judges=magic_ladder.is_easy_by_rows,
    level=magic_cases.level,
    answer=magic_diagnosis.answer,
    diagnose=magic_diagnosis.diagnose,
    experiments=magic_diagnosis.experiments,
    advice_on_speed=magic_ladder.advice,
    as_arguments=lambda puzzle, grid: (puzzle.rows(list(grid)),),
    log_solutions=magic_cases.log_solutions,
    with_fewer_solutions=lambda puzzle: "try --order 4, or give more clues",
    quickly_counted=100,
    fits_the_judge=lambda puzzle: not puzzle.clued_cells,
    input_pattern=(
        r"\s*(1\s+-?[0-9]+"  # the order 1 and its number
        r"|[0-9]{1,2}[ \r]*\n\s*-?[0-9]+ +-?[0-9]+(\s+-?[0-9]+)*)\s*"  # an order above its numbers
    ),
    is_within_limits=magic_cases.is_within_limits,
    timeout=1,
    megabytes=125,
    ignores_trailing_space=True,
    strictness="inputs that are too hard for a search that checks only the rows",
)
# Codeforces 178D asks for any square.
ANY_MAGIC = replace(
    MAGIC,
    answer=partial(magic_diagnosis.answer, wants_smallest=False),
    diagnose=partial(magic_diagnosis.diagnose, wants_smallest=False),
)
DIGIT = Problem(
    name="digit",
    search=digit.solving.search.Search,
    why_no_model=digit.solving.reasons.why_no_model,
    write_solution=lambda puzzle, numbers: " ".join(map(str, numbers)),
    generate=digit_cases.generate,
    smaller_inputs=digit_shrinking.smaller_inputs,
    size=digit_cases.size,
    write_input=digit_cases.write_input,
    is_like_the_judges=lambda puzzles: True,
    level=lambda puzzles: Level(0, "any puzzle"),
    answer=digit_diagnosis.answer,
    diagnose=digit_diagnosis.diagnose,
    experiments=digit_diagnosis.experiments,
    advice_on_speed=lambda puzzles, is_python, passes: [],
    as_arguments=lambda puzzle, numbers: (list(numbers), [[*map(int, str(n))] for n in numbers]),
    log_solutions=digit_cases.log_solutions,
    with_fewer_solutions=digit_cases.with_fewer_solutions,
    quickly_counted=20_000,
    fits_the_judge=lambda puzzle: True,
    input_pattern=r"\s*(([0-9*]+ +){2}[0-9*]+\s+)+0\s*",  # puzzles of three words, and then 0
    is_within_limits=digit_cases.is_within_limits,
    timeout=3,
    megabytes=None,
    ignores_trailing_space=False,
    strictness="inputs with a leading zero in y or z",
)
