"""The command line. Each command imports what it needs, so that `verify` never loads a solver."""

import json
import math
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from shatterproof.files import write_atomically
from shatterproof.kernel.errors import OutOfTime
from shatterproof.language.errors import InputError
from shatterproof.present import terminal
from shatterproof.result import Outcome, exit_code
from shatterproof.run import checking, targets

if TYPE_CHECKING:
    from shatterproof.kernel.verify import Verified

FAULT, INTERRUPTED, BAD_INPUT = 70, 130, 2
_PATH = click.Path(path_type=Path)
_TERMS = {"ignore_unknown_options": True}  # a term may begin with a minus


def _seconds(_context: click.Context, _parameter: click.Parameter, value: float) -> float:
    if math.isnan(value) or value <= 0:
        raise click.BadParameter("it should be a positive number of seconds")
    return value


def _timeout(default: float, what: str) -> Callable[[Any], Any]:
    help_text = f"Seconds for each {what}."
    return click.option("--timeout", type=float, default=default, show_default=True, callback=_seconds, help=help_text)


_as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
_checking_timeout = _timeout(600, "certificate")


def _searching(command: Callable[..., int]) -> Callable[..., int]:
    for option in (
        click.option("--using", type=_PATH, multiple=True, metavar="FILE", help="Take in this file's definitions."),
        click.option("--proofs", type=_PATH, metavar="DIR", help="Record certificates here, and reuse those that fit."),
        click.option("--scheduler", metavar="ADDRESS", help="Search on the workers of this Dask scheduler."),
        click.option("--jobs", type=click.IntRange(1, 1024), default=1, help="Search in this many processes."),
        click.option("--no-theorems", is_flag=True, help="Cite no theorem."),
        _timeout(60, "claim"),
        _as_json,
    ):
        command = option(command)
    return command


@click.group(context_settings={"help_option_names": ["--help"]})
@click.version_option(package_name="shatterproof")
def commands() -> None:
    """Certified verdicts on claims about VC dimension.

    Try: shatterproof check 'vc(disks) = 3'
    """


@commands.command(context_settings=_TERMS)
@click.argument("target", nargs=-1, required=True)
@_searching
def check(target: Sequence[str], using: Sequence[Path], **options: Any) -> int:
    """Settle claims. A TARGET is a file, a folder, `-`, or the text of claims."""
    return _search(targets.claim_jobs([_not_an_option(text) for text in target], using), **options)


@commands.command("eval", context_settings=_TERMS)
@click.argument("term")
@click.option("--csv", is_flag=True, help="Print a list as comma-separated values.")
@_searching
def evaluate(term: str, using: Sequence[Path], **options: Any) -> int:
    """Find the value of a TERM, with a certificate."""
    if options["csv"] and options["as_json"]:
        raise click.UsageError("give --csv or --json, not both")
    return _search(
        [targets.single_job(_not_an_option(term), targets.TYPED, targets.new_scope(using), False)], **options
    )


def _not_an_option(text: str) -> str:
    if text.startswith("--") and text[2:3].isalpha():
        known = [name for option in click.get_current_context().command.params for name in option.opts]
        raise click.NoSuchOption(text, possibilities=[name for name in known if name[:4] == text[:4]])
    return text


def _search(planned: list[targets.Job], as_json: bool, no_theorems: bool, csv: bool = False, **options: Any) -> int:
    from shatterproof.run.session import Options, Session

    with terminal.progress(len(planned)) as starting:
        outcomes = Session(Options(theorems=not no_theorems, **options)).run(
            planned, lambda job: starting(job.claim.name)
        )
        return _report(outcomes, None if as_json else terminal.print_csv if csv else terminal.print_outcome)


def _report(coming: Iterable[Outcome], show: Callable[[Outcome], None] | None) -> int:
    """Show each outcome as it comes, or with no way to show them, all together as JSON."""
    outcomes, results = [], []
    for outcome in coming:
        if outcome.error:
            terminal.print_error(outcome.error)
        elif show:
            show(outcome)
        results.append(outcome.to_json())
        outcome.verified = outcome.certificate = None  # a long run keeps none of its proofs in memory
        outcomes.append(outcome)
    if show is None:
        print(json.dumps({"results": results}, indent=1))
    elif len(outcomes) > 1:
        terminal.print_totals(outcomes)
    return exit_code(outcomes)


@commands.command()
@click.argument("path", nargs=-1, required=True, type=_PATH)
@_as_json
@_checking_timeout
def verify(path: Sequence[Path], as_json: bool, timeout: float) -> int:
    """Recheck certificates, with no solver and no search. A PATH is a file or a folder."""
    files = checking.certificate_files(path)
    with terminal.progress(len(files)) as starting:
        outcomes = checking.verify_all((starting(file.name) or file for file in files), timeout)
        return _report(outcomes, None if as_json else terminal.print_outcome)


def _one_certificate(path: Path) -> Path:
    if path.is_dir():
        raise InputError(f"`{path}` is a folder; name one certificate in it")
    return checking.certificate_files([path])[0]


def _if_verified(outcome: Outcome, use: Callable[["Verified"], object]) -> int:
    """What the kernel has not accepted is never shown as if it had."""
    if outcome.verified is None:
        terminal.print_error(outcome.error or f"{outcome.path}: {outcome.verdict}: {outcome.reason}")
        return exit_code([outcome])
    use(outcome.verified)
    return 0


@commands.command()
@click.argument("certificate", type=_PATH)
@click.argument("folder", metavar="DIR", type=_PATH)
@_checking_timeout
def export(certificate: Path, folder: Path, timeout: float) -> int:
    """Write each SAT step of a certificate as K.cnf and K.lrat, for other checkers."""
    outcome, written = checking.export(_one_certificate(certificate), folder, timeout)
    message = f"{written} SAT step{'s' * (written != 1)} written to {folder}" if written else "there is no SAT step"
    return _if_verified(outcome, lambda _: print(terminal.safe(message)))


@commands.command()
@click.argument("certificate", type=_PATH)
@click.option("--latex", is_flag=True, help="Print a LaTeX fragment.")
@_checking_timeout
def explain(certificate: Path, latex: bool, timeout: float) -> int:
    """Print the proof for a person to read."""
    from shatterproof.present.explain import explain as explained

    [outcome] = checking.verify_all([_one_certificate(certificate)], timeout)
    return _if_verified(outcome, lambda verified: print(explained(verified, latex), end=""))


@commands.command()
@click.argument("certificate", type=_PATH)
@click.option("-o", "--output", type=_PATH, required=True, metavar="FILE", help="Ends in .svg, .pdf, .png or .tex.")
@_checking_timeout
def draw(certificate: Path, output: Path, timeout: float) -> int:
    """Draw the figure of a certificate."""
    from shatterproof.present.draw import draw as drawn

    [outcome] = checking.verify_all([_one_certificate(certificate)], timeout)
    return _if_verified(outcome, lambda verified: write_atomically(output, drawn(verified, output.suffix.lower())))


@commands.command()
@click.argument("path", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", type=_PATH, required=True, metavar="FILE.html")
@_checking_timeout
def report(path: Sequence[Path], output: Path, timeout: float) -> int:
    """Write one self-contained page for a folder of certificates."""
    from shatterproof.present.report import report as page

    outcomes = list(checking.verify_all(checking.certificate_files(path), timeout))
    write_atomically(output, page(outcomes).encode(errors="replace"))
    for outcome in outcomes:
        _if_verified(outcome, lambda _: None)
    return exit_code(outcomes)


@commands.command("list")
@click.argument("name", required=False)
def list_standard(name: str | None) -> int:
    """Print the standard definitions as written, or the one called NAME."""
    from shatterproof.present.listing import listing

    print(listing(name))
    return 0


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sys.unraisablehook = _unraisable
    with checking.room_to_work():
        sys.exit(_run(sys.argv[1:]))


def _unraisable(event: "sys.UnraisableHookArgs") -> None:
    """The watchdog may have interrupted a finaliser. It will try again."""
    if event.exc_type is not OutOfTime:
        sys.__unraisablehook__(event)


def _run(arguments: list[str]) -> int:
    try:
        with commands.make_context("shatterproof", arguments) as context:
            code: int = commands.invoke(context)
            sys.stdout.flush()
            return code
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except InputError as error:
        terminal.print_error(error)
        return BAD_INPUT
    except MemoryError:
        terminal.print_error("this needs more memory than there is")
        return BAD_INPUT
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return INTERRUPTED
    except Exception:
        terminal.print_error(f"this is a fault in Shatterproof, not in your input\n{traceback.format_exc()}")
        return FAULT
