"""Writing files whole or not at all, and without losing anything that is already there."""

import errno
import os
import re
import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cpsolve.errors import InputError
from cpsolve.text.phrases import printable

OPENING_BYTES = 1000  # this leaves room for a declaration and comments before <svg


class FileKind(NamedTuple):
    """A kind of file that cpsolve writes, and so may replace."""

    name: str
    opening: bytes  # a regular expression for the first bytes of such a file


# A picture may have a byte order mark, declarations and comments before its first element.
PICTURE = FileKind("a picture", rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<svg")
PNG = FileKind("a PNG picture", rb"\x89PNG")
PDF = FileKind("a PDF file", rb"%PDF-")
PAGE = FileKind("a page that cpsolve wrote", rb'(?s)<!doctype html>.*"generator" content="cpsolve"')
# A model starts with its variables, in the binary format or in the text format.
MODEL = FileKind("an exported model", rb"\x12|variables \{")


def check_target(path: str, kind: FileKind, inputs: Iterable[str | None]) -> None:
    """Raise an InputError, before the work is done, if the file cannot or must not be written."""
    if reason := _why_not_to_write(Path(path), kind, inputs):
        raise InputError(f"cannot write {printable(path)}: {reason}")


def _why_not_to_write(target: Path, kind: FileKind, inputs: Iterable[str | None]) -> str | None:
    if target.is_dir():
        return "it is a directory"
    if not target.parent.is_dir():
        return "its directory does not exist"
    if not target.is_file():
        return None
    with target.open("rb") as file:
        opening = file.read(OPENING_BYTES)
    for name in inputs:
        if name and Path(name).exists() and target.samefile(name):
            return "it is the input"
    # The input may come through a pipe, which has no name, so any other kind of file is kept too.
    if opening and not re.match(kind.opening, opening):
        return f"it exists, and is not {kind.name}"
    return None


def case_name(problem: str, seed: int, number: int) -> str:
    return f"{problem}-{seed}-{number:03}"


def save_case(directory: str, name: str, given: str, expected: str) -> Path:
    """Write NAME.in and NAME.out, and return the path of the first.

    If other contents already have that name, NAME-2 is used, or NAME-3, and so on.
    """
    Path(directory).mkdir(parents=True, exist_ok=True)
    for copy_number in count(1):
        stem = name if copy_number == 1 else f"{name}-{copy_number}"
        input_path, output_path = Path(directory, f"{stem}.in"), Path(directory, f"{stem}.out")
        contents = {input_path: given.encode(), output_path: expected.encode()}
        present = [path for path in contents if path.exists()]
        if all(path.is_file() and path.read_bytes() == contents[path] for path in present):
            break
    for path in (output_path, input_path):  # so that no input is left without its answer
        if not path.exists():
            write_whole(path, contents[path])
    return input_path


def write_whole(path: str | os.PathLike[str], contents: str | bytes) -> None:
    """Write a draft beside the file, and then put it in the file's place."""
    data = contents.encode() if isinstance(contents, str) else contents
    if Path(path).exists() and not Path(path).is_file():  # such as /dev/stdout
        Path(path).write_bytes(data)
        return
    target = Path(path).resolve()  # so that a link stays a link
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        with TemporaryDirectory(prefix=".cpsolve-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
