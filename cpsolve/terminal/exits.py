"""The exit codes."""

from cpsolve.statuses import ComparisonStatus, SolveStatus

OK = 0
NO = 1  # there is no solution, or two outputs differ
BAD_INPUT = 2
OUT_OF_TIME = 3
INTERNAL_ERROR = 4
INTERRUPTED = 130  # what a shell reports for SIGINT
CLOSED_PIPE = 141  # what a shell reports for SIGPIPE


class SignalExit(SystemExit):
    """SIGTERM or SIGHUP arrived. Unlike a user's own `sys.exit`, it is no error in their code."""


OF_STATUS: frozendict[SolveStatus | ComparisonStatus, int] = frozendict(
    {
        SolveStatus.SOLVED: OK,
        SolveStatus.INFEASIBLE: NO,
        SolveStatus.UNKNOWN: OUT_OF_TIME,
        ComparisonStatus.AGREE: OK,
        ComparisonStatus.DIFFER: NO,
        ComparisonStatus.UNREADABLE: BAD_INPUT,
        ComparisonStatus.UNKNOWN: OUT_OF_TIME,
    }
)
