"""The only module that runs CP-SAT. It returns what was proved, and raises otherwise."""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from copy import copy
from typing import Any, NamedTuple

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import Constraint, CpModel, CpSolver, IntVar

from cpsolve.errors import InputError, SolverError
from cpsolve.run import Clock, Report
from cpsolve.solver.distinct import Distinct, Read
from cpsolve.solver.listing import Values
from cpsolve.text.phrases import name_of

type Stage = list[tuple[int, IntVar]]  # an objective, as the weight of each of its variables

BRIEF_SECONDS = 0.1  # how long a solve in the main thread may keep Ctrl-C waiting


class Tuning(NamedTuple):
    """Settings for one solve. They change no answer, and pay only on a model that is not easy."""

    presolve: bool = False  # simplify the model first
    lp: int = 0  # how much of the linear relaxation to use: 0 for none, 2 for all of it
    in_order: bool = False  # branch just as the model's decision strategy says
    # A Boolean for each variable and value. On every solve, it took 1.3 times as long under rules.
    expand_all_different: bool = False
    deterministic_time: float = math.inf  # a limit on the work, which is the same on any machine
    seed: int = 1


PLAIN = Tuning()


class Undecided(Exception):
    """The solver used up its deterministic time, and proved nothing."""


class Solver:
    """CP-SAT under a deadline, adding its effort to a report.

    If a user's function has a hand in the models, nothing is assumed of them.
    """

    def __init__(self, clock: Clock, report: Report, user_code: object = None) -> None:
        self.clock = clock
        self._report = report
        self._user_code = user_code
        self._tuning = PLAIN
        self._threads = ThreadPoolExecutor()

    def new_model(self) -> CpModel:
        return _TimedModel(self.clock) if self.clock.seconds_left < math.inf else CpModel()

    def tuned(self, tuning: Tuning) -> Solver:
        """Return a solver on the same clock and report, whose `solve` has these settings."""
        other = copy(self)
        other._tuning = tuning
        return other

    def without_user_code(self) -> Solver:
        """Return a solver on the same clock and report, for a model that is wholly ours."""
        other = copy(self)
        other._user_code = None
        return other

    def solve(self, model: CpModel) -> CpSolver | None:
        """Return a solution to read values from, or None if it is proved that there is none.

        If the model has an objective, the solution is optimal.
        """
        solver = _new_solver()
        settings = solver.parameters
        tuning = self._tuning
        settings.max_deterministic_time = tuning.deterministic_time
        settings.random_seed = tuning.seed
        settings.cp_model_presolve = tuning.presolve
        settings.symmetry_level = 2 if tuning.presolve else 0
        settings.linearization_level = tuning.lp
        settings.add_lp_constraints_lazily = tuning.lp < 2
        settings.expand_alldiff_constraints = tuning.expand_all_different
        if tuning.in_order:
            settings.search_branching = cp_model.FIXED_SEARCH
        status = self._run(solver, model)
        if status == cp_model.OPTIMAL:
            return solver
        if status == cp_model.INFEASIBLE:
            return None
        raise Undecided if tuning.deterministic_time < math.inf else self._unfinished(solver)

    def propagate(self, model: CpModel) -> list[list[int]] | None:
        """Return each domain after propagation and before any search, or None if one is emptied.

        A domain is given as the ends of its spans: [1, 3, 7, 7] is {1, 2, 3, 7}.
        """
        solver = _new_solver()
        solver.parameters.stop_after_root_propagation = True
        solver.parameters.fill_tightened_domains_in_response = True
        # Without this, presolve may drop values that some solutions have.
        solver.parameters.keep_all_feasible_solutions_in_presolve = True
        if self._run(solver, model) == cp_model.INFEASIBLE:
            return None
        self.clock.check()
        variables = solver.response_proto.tightened_variables or model.proto.variables
        return [list(variable.domain) for variable in variables]

    def each_solution(
        self, model: CpModel, variables: Sequence[IntVar], enough: Callable[[Values], bool]
    ) -> None:
        """Show `enough` the variables' values in every solution, once, until it returns True."""
        if self._user_code:
            Distinct(self._each_assignment, variables, enough).search(model)
        else:
            self._each_assignment(model, lambda read: enough(tuple(map(read, variables))))

    def up_to(self, limit: int, model: CpModel, variables: Sequence[IntVar]) -> list[Values]:
        """Return exactly `limit` solutions, or else all that there are."""
        found: list[Values] = []

        def enough(values: Values) -> bool:
            found.append(values)
            return len(found) == limit

        if limit <= 2 and not self._user_code:  # mostly too short to be worth a change of thread
            brief = _new_solver(BRIEF_SECONDS)
            if self._enumerate(brief, model, lambda read: enough(tuple(map(read, variables)))):
                return found
            found.clear()
        self.each_solution(model, variables, enough)
        return found

    def _each_assignment(self, model: CpModel, enough: Callable[[Read], bool]) -> None:
        solver = _new_solver()
        if not self._enumerate(solver, model, enough):
            raise self._unfinished(solver)

    def _enumerate(self, solver: CpSolver, model: CpModel, enough: Callable[[Read], bool]) -> bool:
        """Show `enough` each assignment, and return False if the search was cut short."""
        visitor = _Visitor(enough)
        solver.parameters.enumerate_all_solutions = True
        if model.proto.search_strategy and not self._user_code:  # an order changes no count
            solver.parameters.search_branching = cp_model.FIXED_SEARCH
        status = self._run(solver, model, visitor)
        return visitor.satisfied or status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)

    def _run(self, solver: CpSolver, model: CpModel, visitor: _Visitor | None = None) -> Any:
        """Run CP-SAT, in another thread if it may take long, and return its status."""
        self.clock.check()
        stats = self._report.stats
        stats.solver_calls += 1
        stats.variables = max(stats.variables, len(model.proto.variables))
        stats.constraints = max(stats.constraints, len(model.proto.constraints))

        def run() -> Any:
            status = solver.solve(model, visitor)
            stats.branches += solver.num_branches
            stats.conflicts += solver.num_conflicts
            return status

        settings = solver.parameters
        if threading.current_thread() is not threading.main_thread():
            # Ctrl-C never comes here, and a pool takes no work once the main thread has ended.
            settings.max_time_in_seconds = self.clock.seconds_left
            status = run()
        elif settings.max_time_in_seconds <= BRIEF_SECONDS:
            status = run()
        else:
            status = self._await(self._threads.submit(run), solver)
        if status == cp_model.MODEL_INVALID:
            reason = f"CP-SAT ended with MODEL_INVALID: {' '.join(solver.solution_info().split())}"
            if self._user_code:
                raise InputError(f"{name_of(self._user_code)}: {reason}")
            raise SolverError(reason)
        return status

    def _await(self, solving: Future[Any], solver: CpSolver) -> Any:
        """Wait where the deadline and Ctrl-C can be noticed, and stop the solver if they come."""

        def stop() -> None:
            # A solver that has not started yet ignores the request, so repeat it.
            while wait([solving], 0.005).not_done:
                solver.stop_search()

        try:
            while wait([solving], min(0.1, self.clock.seconds_left)).not_done:
                self.clock.check()
        except BaseException:
            # Loading a huge model cannot be cut short, so wait only briefly.
            threading.Thread(target=stop).start()
            wait([solving], 0.2)
            raise
        return solving.result()

    def _unfinished(self, solver: CpSolver) -> Exception:
        if solver.parameters.max_time_in_seconds < math.inf:
            return self.clock.out_of_time()
        return SolverError(f"CP-SAT gave up: {solver.solution_info()}")


def _new_solver(seconds: float = math.inf) -> CpSolver:
    solver = CpSolver()
    settings = solver.parameters
    settings.max_time_in_seconds = seconds
    settings.num_workers = 1  # several would repeat solutions
    settings.catch_sigint_signal = False  # or Ctrl-C would look like a time limit
    settings.absolute_gap_limit = 0
    # On models this small, each of these costs more than it saves. Without them, a solve is 2 to
    # 12 times faster, and no answer changes.
    settings.cp_model_presolve = False
    settings.linearization_level = 0
    settings.symmetry_level = 0
    settings.cp_model_probing_level = 0
    return solver


class _TimedModel(CpModel):
    """A model that watches the deadline as it grows: a large one takes seconds to build."""

    def __init__(self, clock: Clock) -> None:
        super().__init__()
        self._clock = clock

    def add(self, ct: Any) -> Constraint:
        self._clock.check()
        return super().add(ct)


class _Visitor(cp_model.CpSolverSolutionCallback):
    def __init__(self, enough: Callable[[Read], bool]) -> None:
        super().__init__()
        self._enough = enough
        self.satisfied = False

    def on_solution_callback(self) -> None:
        if not self.satisfied and self._enough(self.value):
            self.satisfied = True
            self.stop_search()
