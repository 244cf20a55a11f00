"""A file that cpsolve writes appears whole or not at all."""

import subprocess
from pathlib import Path

import pytest

from cpsolve.text.files import write_whole
from tests.support import CLI, posix_only


@posix_only
@pytest.mark.parametrize("option", ["--html p.html", "--method rows --svg t.svg"])
def test_a_write_that_fails_halfway_keeps_the_old_file(cli, option):
    resource = pytest.importorskip("resource")

    argv = ["explain", "magic", "--order", "3", *option.split()]
    cli(*argv)
    old = Path(argv[-1]).read_bytes()
    ran = subprocess.run(
        [*CLI, *argv],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, f"cannot write {argv[-1]}: " in ran.stderr) == (2, True)
    assert [path.read_bytes() for path in Path().iterdir()] == [old]


@posix_only
def test_a_link_stays_a_link_and_a_file_keeps_its_permissions(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_whole(link, "new")
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
