"""The command line. Claims and certificates are worked on in a worker process."""

import errno
import json
import math
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from shatterproof.files import remove_drafts, write_output
from shatterproof.language.errors import InputError
from shatterproof.present import terminal
from shatterproof.present.figures.drawing import BOUNDS, Drawing
from shatterproof.result import BAD_INPUT, FAULT, OUR_FAULT, Outcome, exit_code
from shatterproof.run import inputs, supervisor, tasks
from shatterproof.run.inputs import Document, Request, Stored
from shatterproof.run.options import DEFAULT_MEMORY, Options, memory_bytes

INTERRUPTED = 130
_OUTPUT_ERRORS = (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
_PATH = click.Path(path_type=Path)
_TERMS = {"ignore_unknown_options": True}  # a term may begin with a minus


def _seconds(_context: click.Context, _parameter: click.Parameter, value: float) -> float:
    if math.isnan(value) or value <= 0:
        raise click.BadParameter("it should be a positive number of seconds")
    return value


def _bytes(_context: click.Context, _parameter: click.Parameter, size: str) -> int:
    try:
        return memory_bytes(size)
    except InputError as error:
        raise click.BadParameter(error.message) from None


def _limits(seconds: float, what: str) -> Callable[[Any], Any]:
    option = partial(click.option, show_default=True)
    timeout = option("--timeout", type=float, default=seconds, callback=_seconds, help=f"Seconds for each {what}.")
    memory = option("--memory", default=DEFAULT_MEMORY, metavar="SIZE", callback=_bytes, help="For each process.")
    return lambda command: timeout(memory(command))


_as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
_checking_limits = _limits(600, "certificate")


def _searching(command: Callable[..., int]) -> Callable[..., int]:
    for option in (
        click.option("--using", type=_PATH, multiple=True, metavar="FILE", help="Take in this file's definitions."),
        click.option("--proofs", type=_PATH, metavar="DIR", help="Record certificates here, and reuse those that fit."),
        click.option("--scheduler", metavar="ADDRESS", help="Search on the workers of this Dask scheduler."),
        click.option("--jobs", type=click.IntRange(1, 1024), default=1, help="Search in this many processes."),
        click.option("--no-theorems", is_flag=True, help="Cite no theorem."),
        _limits(60, "claim"),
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
    documents = inputs.documents([_not_an_option(text) for text in target])
    return _search(Request(documents, list(map(Document.read, using))), **options)


@commands.command("eval", context_settings=_TERMS)
@click.argument("term")
@click.option("--csv", is_flag=True, help="Print a list as comma-separated values.")
@_searching
def evaluate(term: str, using: Sequence[Path], **options: Any) -> int:
    """Find the value of a TERM, with a certificate."""
    if options["csv"] and options["as_json"]:
        raise click.UsageError("give --csv or --json, not both")
    documents = [Document(inputs.TYPED, _not_an_option(term))]
    return _search(Request(documents, list(map(Document.read, using)), kind="term"), **options)


def _not_an_option(text: str) -> str:
    if text.startswith("--") and text[2:3].isalpha():
        known = [name for option in click.get_current_context().command.params for name in option.opts]
        raise click.NoSuchOption(text, possibilities=[name for name in known if name[:4] == text[:4]])
    return text


def _search(request: Request, as_json: bool, no_theorems: bool, csv: bool = False, **chosen: Any) -> int:
    options, render = Options(theorems=not no_theorems, **chosen), tasks.as_csv if csv else None
    with terminal.progress() as starting, closing(supervisor.settle(request, options, render, starting)) as outcomes:
        return _report(outcomes, None if as_json else terminal.print_csv if csv else terminal.print_outcome)


def _report(coming: Iterable[Outcome], show: Callable[[Outcome], None] | None) -> int:
    """Show each outcome as it comes, or with no way to show them, all together as JSON."""
    outcomes = []
    for outcome in coming:
        if show and not outcome.error:
            show(outcome)
        if failure := outcome.fault or outcome.error:
            terminal.print_error(failure)
        if show:
            _mention_migration(outcome)
        outcomes.append(outcome)
    if show is None:
        print(json.dumps({"results": [outcome.to_json() for outcome in outcomes]}, indent=1))
    elif len(outcomes) > 1:
        terminal.print_totals(outcomes)
    return exit_code(outcomes)


@commands.command()
@click.argument("path", nargs=-1, required=True, type=_PATH)
@_as_json
@_checking_limits
def verify(path: Sequence[Path], as_json: bool, **limits: Any) -> int:
    """Recheck certificates, with no solver and no search. A PATH is a file or a folder."""
    stored, options = list(map(inputs.stored_at, inputs.certificate_files(path))), Options(**limits)
    with terminal.progress() as starting, closing(supervisor.verify(stored, options, None, starting)) as outcomes:
        return _report(outcomes, None if as_json else terminal.print_outcome)


@commands.command()
@click.argument("path", nargs=-1, required=True, type=_PATH)
@_checking_limits
def upgrade(path: Sequence[Path], **limits: Any) -> int:
    """Rewrite certificates of an earlier format in the current one. A PATH is a file or a folder."""
    files, outcomes = inputs.certificate_files(path), []
    stored = list(map(inputs.stored_at, files))
    with terminal.progress() as starting, closing(supervisor.upgrade(stored, Options(**limits), starting)) as coming:
        for outcome, file in zip(coming, files, strict=False):
            if outcome.accepted:
                done = "upgraded" if outcome.rendered else "current "
                print(terminal.safe(f"{done} {file}{' (with the solver)' * bool(outcome.migration)}"))
            else:
                _if_accepted(outcome, file, print)
                outcomes.append(outcome)
    for folder in {file.parent for file in files}:
        remove_drafts(folder)
    return exit_code(outcomes)


def _mention_migration(outcome: Outcome) -> None:
    if outcome.migration:
        print(terminal.safe(f"note: {outcome.path or outcome.name}: {outcome.migration}"), file=sys.stderr)


def _one_certificate(path: Path) -> Stored:
    if path.is_dir():
        raise InputError(f"`{path}` is a folder; name one certificate in it")
    return inputs.stored_at(inputs.certificate_files([path])[0])


def _if_accepted(outcome: Outcome, path: Path, use: Callable[[Any], object]) -> int:
    """Use what was rendered. What the kernel has not accepted is never shown as if it had."""
    if not outcome.accepted:
        terminal.print_error(outcome.fault or outcome.error or f"{path}: {outcome.verdict}: {outcome.reason}")
        return exit_code([outcome])
    _mention_migration(outcome)
    use(outcome.rendered)
    return 0


@commands.command()
@click.argument("certificate", type=_PATH)
@click.argument("folder", metavar="DIR", type=_PATH)
@_checking_limits
def export(certificate: Path, folder: Path, **limits: Any) -> int:
    """Write each SAT step of a certificate as K.cnf and K.lrat, for other checkers."""

    def say(written: int) -> None:
        message = f"{written} SAT step{'s' * (written != 1)} written to {folder}" if written else "there is no SAT step"
        print(terminal.safe(message))

    return _if_accepted(supervisor.export(_one_certificate(certificate), folder, Options(**limits)), certificate, say)


@commands.command()
@click.argument("certificate", type=_PATH)
@click.option("--latex", is_flag=True, help="Print a LaTeX fragment.")
@click.option("--full", is_flag=True, help="Show every step and every case, however many.")
@_checking_limits
def explain(certificate: Path, latex: bool, full: bool, **limits: Any) -> int:
    """Print the proof for a person to read."""
    render = partial(tasks.as_explanation, latex, full)
    outcome = supervisor.rendered(_one_certificate(certificate), Options(**limits), render)
    return _if_accepted(outcome, certificate, partial(print, end=""))


@commands.command()
@click.argument("certificate", type=_PATH)
@click.option("-o", "--output", type=_PATH, required=True, metavar="FILE", help="Ends in .svg, .pdf, .png or .tex.")
@click.option("--colour", "--color", is_flag=True, help="Use colours that colour-blind readers can tell apart.")
@click.option("--bound", type=click.Choice(BOUNDS), help="Draw only the shattered points, or only why no more are.")
@click.option("--panel", type=click.IntRange(1), metavar="N", help="Draw only the Nth panel or case, enlarged.")
@click.option("--no-caption", is_flag=True, help="Leave out the caption.")
@_checking_limits
def draw(
    certificate: Path, output: Path, colour: bool, bound: str | None, panel: int | None, no_caption: bool, **limits: Any
) -> int:
    """Draw the figure of a certificate."""
    suffix = output.suffix.lower()
    render = partial(tasks.as_figure, suffix, Drawing(colour, not no_caption, bound, panel))
    outcome = supervisor.rendered(_one_certificate(certificate), Options(**limits), render)
    return _if_accepted(outcome, certificate, lambda figure: write_output(output, figure, (suffix,), [certificate]))


@commands.command()
@click.argument("path", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", type=_PATH, required=True, metavar="FILE.html")
@_checking_limits
def report(path: Sequence[Path], output: Path, **limits: Any) -> int:
    """Write one self-contained page for a folder of certificates."""
    from shatterproof.present.report import report as page
    from shatterproof.run.owners import in_order_of_claims

    files, render = in_order_of_claims(path), partial(tasks.as_exhibit, True)
    outcomes = list(supervisor.verify(list(map(inputs.stored_at, files)), Options(**limits), render, summary=False))
    write_output(output, page(outcomes).encode(errors="replace"), (".html", ".htm"), files)
    for outcome, file in zip(outcomes, files, strict=False):
        _if_accepted(outcome, file, lambda _: None)
    return exit_code(outcomes)


@commands.command()
@click.argument("certificate", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", type=_PATH, required=True, metavar="FILE.lean")
@click.option("--native", is_flag=True, help="Check large proofs by compiled code, which trusts Lean's compiler.")
@_checking_limits
def lean(certificate: Sequence[Path], output: Path, native: bool, **limits: Any) -> int:
    """Write claims and their proofs as one file for Lean 4. A CERTIFICATE is a file or a folder."""
    from shatterproof.lean.assembly import assemble, notes
    from shatterproof.run.owners import in_order_of_claims

    files, render, exports = in_order_of_claims(certificate), partial(tasks.as_lean, native), list[Any]()
    outcomes = list(supervisor.verify(list(map(inputs.stored_at, files)), Options(**limits), render, summary=False))
    for outcome, file in zip(outcomes, files, strict=False):
        _if_accepted(outcome, file, exports.append)
    if len(exports) < len(files):
        return exit_code(outcome for outcome in outcomes if not outcome.accepted)
    write_output(output, assemble(exports).encode(), (".lean",), files)
    count = len({export.claim for export in exports})
    for line in (f"{count} theorem{'s' * (count != 1)} written to {output}", *notes(exports)):
        print(terminal.safe(line))
    return 0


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
    try:
        code = _run(sys.argv[1:])
    except OSError as error:
        code = _output_failed(error)
    sys.exit(code)


def _output_failed(error: OSError) -> int:
    """All files that we open report their own errors, so this one is of standard output or standard error."""
    closed = isinstance(error, BrokenPipeError)
    with suppress(OSError):
        if not closed:
            terminal.print_error(f"cannot write the output: {error.strerror or error}")
    for stream in (sys.stdout, sys.stderr):  # or what is in their buffers would fail again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return INTERRUPTED if closed else BAD_INPUT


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
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _OUTPUT_ERRORS:
            raise
        terminal.print_error(f"{OUR_FAULT}\n{traceback.format_exc()}")
        return FAULT
