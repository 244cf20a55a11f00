"""Statuses and verdicts. Each value is part of the JSON output, so it must not change."""

from enum import StrEnum


class SolveStatus(StrEnum):
    """The result for one puzzle."""

    SOLVED = "solved"
    INFEASIBLE = "impossible"
    UNKNOWN = "unknown"  # the time limit expired


class RunStatus(StrEnum):
    """How a method or a program ended, whether or not its answer is right."""

    FINISHED = "finished"
    TIMED_OUT = "unknown"
    UNSUPPORTED = "refused"  # the method cannot take this input or these rules


class ComparisonStatus(StrEnum):
    """The result of comparing a submission with a reference."""

    AGREE = "agree"
    DIFFER = "differ"
    UNKNOWN = "unknown"
    REJECTED = "refused"  # the submitted file has an error
    UNREADABLE = "unreadable"  # the test's input has an error


class Verdict(StrEnum):
    """The way in which an answer or a run is wrong. docs/compare.md describes each."""

    WRONG_SUM = "wrong_sum"
    WRONG_NUMBERS = "wrong_numbers"
    NOT_MAGIC = "not_magic"
    CLUE_CHANGED = "clue_changed"
    RULE_BROKEN = "rule_broken"
    NOT_SMALLEST = "not_smallest"
    NO_SQUARE_EXISTS = "no_square_exists"

    WRONG_NUMBERING = "wrong_numbering"
    WRONG_LENGTH = "wrong_length"
    NO_SOLUTION = "no_solution"
    NOT_UNIQUE = "not_unique"
    TOO_MANY_EDITS = "too_many_edits"
    NOT_FIRST = "not_first"

    MISSING_OUTPUT = "missing_output"
    EXTRA_OUTPUT = "extra_output"
    UNREADABLE_OUTPUT = "unreadable_output"
    WRONG_LAYOUT = "wrong_layout"
    CRASH = "crash"
    TIMEOUT = "timeout"
    TOO_MUCH_MEMORY = "too_much_memory"
    UNDEFINED_BEHAVIOUR = "undefined_behaviour"

    # Grading uses these two internally: only the submission, or only the reference, has a solution.
    EXTRA_SOLUTION = "extra_solution"
    MISSING_SOLUTION = "missing_solution"
