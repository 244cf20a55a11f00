"""A separate `sys.path` and separate sibling modules for each of a user's files."""

import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from types import ModuleType


class ImportScope:
    """The modules that one file has imported from its own directories.

    They are in `sys.modules` only while that file's code runs, so two files can each have a
    `helpers.py`. Installed packages stay shared.
    """

    def __init__(self, module: ModuleType, directory: Path) -> None:
        self._modules = {module.__name__: module}
        # As for a script, a sibling comes first. But a file that another student named
        # statistics.py must not hide the standard module.
        self._path = [sysconfig.get_path("stdlib"), str(directory), *sys.path]
        self._directory = directory

    @contextmanager
    def activate(self) -> Iterator[None]:
        shared_path, sys.path = sys.path, self._path
        sys.modules.update(self._modules)
        module_count = len(sys.modules)
        try:
            yield
        finally:
            self._path, sys.path = sys.path, shared_path
            if len(sys.modules) > module_count:
                new_names = list(islice(sys.modules, module_count, None))
                self._adopt_modules(new_names, shared_path)
            for name in self._modules:
                sys.modules.pop(name, None)

    def _adopt_modules(self, names: list[str], shared_path: list[str]) -> None:
        """Keep those of these modules that come from the file's directory, or one that it added."""
        added_entries = set(self._path) - set(shared_path)
        directories = {self._directory, *(Path(entry).resolve() for entry in added_entries)}
        for name in names:
            package_name = name.partition(".")[0]
            spec = getattr(sys.modules.get(package_name), "__spec__", None)
            locations = (spec.submodule_search_locations or [spec.origin]) if spec else []
            parents = {Path(location).parent.resolve() for location in locations if location}
            if package_name != "cpsolve" and not parents.isdisjoint(directories):
                self._modules[name] = sys.modules[name]
