"""Settings that leave the cell-by-cell proof only some of its searches."""

from cpsolve.magic.solving import formulations
from cpsolve.magic.speedups import proof

# Backtracking stands in for the cover, so it goes too.
NO_COVER = {"candidate_lines.HIGHEST_ORDER": 0, "backtracking.FREE_CELLS": -99}
NO_TABU = {"tabu.by_tabu_search": lambda question: iter(()), "dealing.WIDEST": 0}
NO_BOUND = {"lagrangian.propose": lambda *_: None}
NO_ENUMERATION = {"proof.SCARCE": -999, "proof.ALONE": -999}


def can_be_dealt(puzzle):
    return (max(puzzle.numbers) - min(puzzle.numbers)) // puzzle.step < 1000


ROUTES = {
    "tabu search and the bound": NO_COVER | {"tabu.ONE_LINE_ABOVE": 5},
    "the bound and CP-SAT": NO_COVER | NO_TABU | {"proof._suits_the_lp": lambda question: False},
    "CP-SAT": NO_COVER | NO_TABU | NO_BOUND,
    "the LP": NO_COVER | NO_TABU,
    "the cover, by value": NO_TABU | NO_BOUND | NO_ENUMERATION,
    "the cover, all at once after a row": {"proof.SCARCE": -999, "proof.ALONE": 999},
    "dealing": NO_COVER | {"proof._is_irregular": can_be_dealt},
    "the cover, all at once": {"proof.SCARCE": 999},
    "the cover, giving up on that": {"proof.SCARCE": 999, "cover.TOO_MANY": 2},
    "backtracking": NO_COVER | NO_TABU | {"backtracking.suits": lambda puzzle: True},
}


def route(patch, settings):
    """Prove all cells but one by the cell-by-cell proof, with these settings."""
    patch.setattr(formulations, "FEW_CELLS", 1)
    patch.setattr(proof, "SMALL", 0)
    for name, value in settings.items():
        patch.setattr(f"cpsolve.magic.speedups.{name}", value)
