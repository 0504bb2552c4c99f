"""What an outcome says when its work was cut short by a limit or a crash."""

from shatterproof.processes.child import Stopped
from shatterproof.result import OUR_FAULT, Outcome
from shatterproof.run.options import Options

NOT_SETTLED = "the claim was not settled"
NOT_CHECKED = "the work on the certificate was not finished"


def report_limit(outcome: Outcome, unfinished: str, limit: str) -> None:
    """A verdict that the kernel has already given stands, and so does an account of what the search established."""
    if outcome.verdict == "unknown":
        outcome.reason = outcome.reason or f"{unfinished}; {limit}"
    else:
        outcome.reason = f"the verdict stands, but its summary or record was not finished; {limit}"


def report_fault(outcome: Outcome, story: str) -> None:
    outcome.fault = f"{outcome.name}: {OUR_FAULT}\n{story}"
    if outcome.verdict == "unknown":
        outcome.reason = OUR_FAULT


def report_stop(outcome: Outcome, unfinished: str, stop: Stopped, options: Options) -> None:
    if stop.cause == "crash":
        report_fault(outcome, f"The worker process ended with status {stop.status}, by a crash or a kill from outside.")
    else:
        report_limit(outcome, unfinished, options.out_of_memory if stop.cause == "memory" else options.out_of_time)
