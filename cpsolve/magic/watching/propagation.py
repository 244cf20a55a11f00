"""The frames and the tree of `propagate`: each guess, and then each constraint's turn."""

from ortools.sat.python.cp_model import Domain

from cpsolve.errors import TimeLimitError
from cpsolve.magic.dfs.propagating import Candidates, first_candidates, within
from cpsolve.magic.puzzle import Grid, Puzzle
from cpsolve.magic.solving.search import Search
from cpsolve.magic.watching.grid import NO_SQUARE, GridView
from cpsolve.methods.method import PROPAGATE, Method
from cpsolve.solver.scopes import domains_of, scope_of
from cpsolve.study.notation import CellFormulas
from cpsolve.study.page import Frame, Panel, stop
from cpsolve.study.steps import Stepper, in_words
from cpsolve.study.tree.record import Tree
from cpsolve.text.phrases import counted

# These keep the page quick to make and small.
MOST_GUESSES = 400
DETAILED_FRAMES = 300  # after these, all the constraints take one step together
MOST_STEPS = 40  # for one guess


class _TooLarge(Exception):
    pass


def fill(panel: Panel, puzzle: Puzzle, search: Search, full: bool) -> Story:
    """Give the panel its frames and its tree."""
    search = search.using(Method(PROPAGATE, rules=search.method.rules))
    stats = search.report.stats
    stats.dfs_nodes = 0
    search.report.progress = "the page shows the search as far as it got"
    search.tree = Tree(search.report, depth=len(puzzle.numbers))
    story = Story(puzzle, search, full)
    panel.columns = story.view.columns
    panel.frames = story.frames
    try:
        answer = next(search.propagating().solutions(puzzle, story.tell), None)
    except _TooLarge:
        stop(panel, f"The page shows {MOST_GUESSES} nodes. To run it to its end, add --full.")
    except TimeLimitError as error:
        story.timeout = error
        nodes = counted(stats.dfs_nodes, "node")
        stop(panel, f"Time ran out after {nodes}. To go further, give a longer --time-limit.")
    else:
        story.end(answer)
        search.tree.finish(out_of_time=False)
        panel.tree = search.tree.root
    if full and stats.dfs_nodes > MOST_GUESSES:
        panel.note = f"Only the first {MOST_GUESSES} nodes are shown step by step."
    return story


class Story:
    def __init__(self, puzzle: Puzzle, search: Search, full: bool) -> None:
        self.view = GridView(puzzle)
        self.frames: list[Frame] = []
        self.visited: set[Grid] = set()  # the first cells of each node
        self.has_ended = False
        self.timeout: TimeLimitError | None = None
        self._puzzle = puzzle
        self._stats = search.report.stats
        self._full = full
        self._model, x = search.by_model.bare_model(puzzle)
        self._cells = [cell.index for cell in x]
        self._formulas = CellFormulas(self._model.proto, full=True)
        self._stepper = Stepper(self._model, search.by_model.solver, set(self._cells))
        self._depth = 0
        self._key: tuple[int, ...] = ()
        start = first_candidates(puzzle)
        self._show(start, start, self.view.start, is_new_node=True)

    def tell(
        self, depth: int, guessed: int | None, before: Candidates, after: Candidates | None
    ) -> None:
        """Add the frames of one node."""
        if self._stats.dfs_nodes > MOST_GUESSES:
            if self._full:
                return
            raise _TooLarge
        self._depth = depth
        if guessed is not None:
            first_cells = tuple(values[0] for values in before[: guessed + 1])
            self.visited.update(first_cells[:length] for length in range(guessed + 1))
            self._key = self.view.key(first_cells)
            sentence = f"Guess {self._puzzle.cell_name(guessed)} = {before[guessed][0]}."
            self._show(before, before, sentence, guess=guessed, is_new_node=True)

        now: Candidates | None = before
        first_step = len(self.frames)
        if first_step < DETAILED_FRAMES:
            now = self._step_by_step(before, guessed)
            if after and not (now and all(map(set.issuperset, map(set, now), after, strict=True))):
                del self.frames[first_step:]  # they went further than the search, which goes on
                now = before
        if now is not None and now != after:
            outcome = "strikes out more." if after else f"proves that no square fits.{self._back}"
            sentence = f"From all the constraints together, CP-SAT {outcome}"
            self._show(after or now, now, sentence, guess=guessed)

    def end(self, answer: Grid | None) -> None:
        self.has_ended = True
        nodes = self._stats.dfs_nodes
        if answer is None:
            self.frames.append(self.frames[0]._replace(sentence=NO_SQUARE, nodes=nodes))
            return
        sentence = "Each cell has one candidate left. This is the answer."
        if unshown := nodes - self.frames[-1].nodes:
            sentence = f"After {counted(unshown, 'more node')}, it gets here. This is the answer."
        cells = self.view.cells(answer, [], is_answer=True)
        self.frames.append(Frame(cells, sentence, nodes, self._depth, self.view.key(answer), False))

    @property
    def _back(self) -> str:
        return " Go back." if self._depth else ""

    def _step_by_step(self, now: Candidates, guessed: int | None) -> Candidates | None:
        """Add a frame for each constraint that strikes something out, and return what is left."""
        domains = domains_of(self._model)
        for index, values in zip(self._cells, now, strict=True):
            domains[index] = list(Domain.from_values(values).flattened_intervals())
        changed = None if guessed is None else self._cells[guessed]
        for step in self._stepper.one_by_one(domains, MOST_STEPS, changed):
            lines = in_words(step, self._model.proto, self._formulas, self._cells)
            sentence = "; ".join(line.strip() for line in lines) + "."
            scope = scope_of(self._model, step.constraints[0])
            lit = [cell for cell, index in enumerate(self._cells) if index in scope]
            if len(lit) > self._puzzle.order or len(step.constraints) > 1:
                lit = []
            if step.after is None:
                self._show(now, now, sentence + self._back, lit, guessed)
                return None
            after = within(now, [step.after[index] for index in self._cells])
            self._show(after, now, sentence, lit, guessed)
            now = after
        return now

    def _show(
        self,
        candidates: Candidates,
        before: Candidates,
        sentence: str,
        lit: list[int] | None = None,
        guess: int | None = None,
        is_new_node: bool = False,
    ) -> None:
        # A cell that this step settles still shows what it has lost.
        values = [values[0] if len(values) == 1 else None for values in before]
        cells = self.view.cells(values, candidates, before, lit or (), guess)
        nodes = self._stats.dfs_nodes
        self.frames.append(Frame(cells, sentence, nodes, self._depth, self._key, is_new_node))
