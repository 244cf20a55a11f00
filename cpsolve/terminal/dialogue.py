"""Reading the puzzles of one input. If they are typed, this prompts and lets the user retype."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module

from cpsolve.errors import InputError
from cpsolve.terminal.console import Console
from cpsolve.terminal.source import is_typed, name_of, read_text, stdin_has_data
from cpsolve.text.lines import Incomplete, Notes, PlacedError, SourceLine, cleaned, lines_of
from cpsolve.text.phrases import quoted

UNDO = "undo"

type Lines = list[SourceLine]
# It is given input lines, and whether more may follow. If it needs more, it raises `Incomplete`.
type Parse[T] = Callable[[Iterable[SourceLine], bool], Iterable[T]]


class Input:
    """One input, from a file or the keyboard. Its errors and notes get the name of the file."""

    def __init__(self, path: str, prompt: str, console: Console) -> None:
        self._name = name_of(path)
        self._console = console
        self._notes = Notes()
        self._text = None if is_typed(path) else read_text(path)
        if self._text is None:
            console.note(f"{prompt}  (Ctrl-C leaves)")

    def puzzles[T](
        self, parse: Parse[T], has_end: Callable[[Lines], bool] | None = None
    ) -> Iterator[T]:
        """Yield the puzzles: a typed one as soon as it is complete, and a file's all together.

        `has_end` is for an input that may have several, and tells whether its last line has come.
        """
        if self._text is not None:
            yield from self._parsed(parse, lines_of(self._text, self._notes))
            return
        typed: Lines = []  # of the puzzle that is not complete yet
        for batch in self._typed_batches():
            if len(batch) == 1 and batch[0].text.strip().lower() == UNDO:
                typed = self._without_last(typed)
                continue
            is_pasted = len(batch) > 1
            may_go_on = bool(batch[-1].text.strip()) and not (is_pasted and has_end is None)
            typed += batch
            # A paste may end badly, so the whole puzzles at its start are taken by themselves.
            cut = self._whole_start(parse, typed) if is_pasted and has_end else 0
            for lines in filter(None, [typed[:cut], typed[cut:]]):
                typed = []
                try:
                    yield from self._parsed(parse, lines, may_go_on and lines[-1] is batch[-1])
                    if has_end and has_end(lines):
                        return
                except Incomplete as error:
                    typed = lines
                    if error.so_far:
                        advice = f"Go on, or type {UNDO} to take a line back."
                        self._console.note(f"{error.so_far} {advice}")
                except InputError as error:
                    if has_end and has_end(lines[-1:]) and len(lines) > 1:
                        raise
                    if has_end and not is_pasted and self._whole_start(parse, batch):
                        self._console.note(f"{error}; that is left out")  # it was typed again
                        yield from self._parsed(parse, batch)
                    else:
                        typed = self._ask_again(error, lines, batch[0].number)
        yield from self._parsed(parse, typed)  # what was left unfinished when the typing ended

    def _parsed[T](
        self, parse: Parse[T], lines: Iterable[SourceLine], may_go_on: bool = False
    ) -> list[T]:
        """Return the puzzles, and print the notes. An error gets them, as one may be its cause."""
        try:
            puzzles = list(parse(lines, may_go_on))
        except InputError as error:
            error.args = ("; ".join([f"{self._name}, {error}", *self._notes.take()]),)
            raise
        for note in self._notes.take():
            self._console.note(f"{self._name}, {note}")
        return puzzles

    def _whole_start[T](self, parse: Parse[T], lines: Lines) -> int:
        """Return how many of the first input lines hold whole puzzles, and no mistake."""
        while lines:
            try:
                if list(parse(lines, bool(lines[-1].text.strip()))):
                    break
                lines = lines[:-1]
            except PlacedError as error:
                lines = [line for line in lines[:-1] if line.number < error.line_number]
        self._notes.take()  # drop them, because the final reading makes them again
        return len(lines)

    def _ask_again(self, error: InputError, lines: Lines, newest: int) -> Lines:
        """Say what to type after an error, and return the input lines that are kept.

        The newest are always dropped. If the error names an older one, the typing goes back to it.
        """
        first = min(newest, error.line_number) if isinstance(error, PlacedError) else newest
        kept = [line for line in lines if line.number < first]
        request = "please type it again"
        if first < newest or len(lines) > len(kept) + 1:
            request += f", starting with the line that was {quoted(lines[len(kept)].text)}"
        elif written := [line.text for line in kept if line.text.strip()]:
            request += f", or type {UNDO} to take back {quoted(written[-1])} too"
        self._console.note(f"{error}; {request}")
        return kept

    def _without_last(self, typed: Lines) -> Lines:
        """Take back the last input line that is not empty, say so, and return those before it."""
        for i in reversed(range(len(typed))):
            if typed[i].text.strip():
                self._console.note(f"Took back {quoted(typed[i].text)}.")
                return typed[:i]
        self._console.note("There is nothing to take back.")
        return []

    def _typed_batches(self) -> Iterator[Lines]:
        """Yield each typed input line by itself, or all those of a paste together."""
        if sys.stdout.isatty():
            with suppress(ImportError):
                import_module("readline")  # its import enables line editing in `input`
        next_number = 1
        has_ended = False
        while not has_ended:
            self._console.hide_progress()
            texts: list[str] = []
            try:
                texts.append(input())
                while stdin_has_data():  # it came at the same moment, so it was pasted
                    texts.append(input())
            except EOFError:
                has_ended = True
            if batch := list(cleaned(texts, self._notes, next_number)):
                yield batch
            next_number += len(texts)
