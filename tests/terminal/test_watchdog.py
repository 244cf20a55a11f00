"""The command exits while a user's code is in one long call into C."""

import signal
import subprocess
import sys

import pytest

from tests.support import CLI, ROOT, posix_only

TIMEOUT_SECONDS = 30  # only a failing test reaches it; the call itself would take hours
LONG_CALL = "print('started', flush=True); sum(range(10**13))"


@pytest.fixture
def start_command(tmp_path):
    processes = []

    def start_process(source, *options):
        (tmp_path / "r.py").write_text(source)
        command = [*CLI, "magic", "--order", "3", "--count", "--rules", "r.py", *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        processes.append(subprocess.Popen(command, cwd=tmp_path, text=True, **pipes))
        assert processes[-1].stderr.readline() == "started\n"
        return processes[-1]

    yield start_process
    for process in processes:
        process.kill()
        process.communicate()


@pytest.mark.parametrize("source", [LONG_CALL, f"def rules(model, x): {LONG_CALL}"])
def test_time_limit_exits_with_code_3(start_command, source):
    process = start_command(source, "--time-limit", "0.3")
    expected_error = "cpsolve: out of time after 0.3 s: r.py was still running\n"
    assert process.communicate(timeout=TIMEOUT_SECONDS) == ("", expected_error)
    assert process.returncode == 3


@posix_only
@pytest.mark.parametrize(
    ("number", "message"), [(signal.SIGTERM, ""), (signal.SIGINT, "cpsolve: interrupted\n")]
)
@pytest.mark.parametrize("body", [LONG_CALL, "print('started', flush=True)\n    while True: pass"])
def test_signal_exits_with_its_code(start_command, body, number, message):
    process = start_command(f"def rules(model, x):\n    {body}")
    with pytest.raises(subprocess.TimeoutExpired):  # by then it is inside the call
        process.wait(0.3)
    process.send_signal(number)
    assert process.communicate(timeout=TIMEOUT_SECONDS) == ("", message)
    assert process.returncode == 128 + number


def test_watchdog_does_not_exit_once_disarmed():
    script = (
        "import time; from cpsolve.terminal.watchdog import Watchdog\n"
        "watchdog = Watchdog()\n"
        "with watchdog.arm(0, 'expired'): pass\n"
        "time.sleep(1.5); watchdog.close()"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, timeout=TIMEOUT_SECONDS)
