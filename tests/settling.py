"""Outcomes together with the kernel's objects, which users never get to see."""

from shatterproof.readers import from_python
from shatterproof.run import supervisor
from shatterproof.run.inputs import Document, Request
from shatterproof.run.options import Options


def settle(text, term=False, **values):
    given = {name: from_python(value) for name, value in values.items()}
    request = Request([Document("<text>", text)], given=given, kind="term" if term else "claim")
    with supervisor.in_this_process():
        [outcome] = supervisor.settle(request, Options(), render=lambda checked: checked)
    assert outcome.accepted, outcome.fault or outcome.reason
    outcome.certificate, outcome.verified = outcome.rendered.certificate, outcome.rendered.verified
    return outcome
