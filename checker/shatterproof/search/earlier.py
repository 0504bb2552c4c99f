"""Earlier claims, as the search sees them. It takes their certificates' word, since the verdict will check those."""

from collections import UserList
from functools import cached_property

from shatterproof.kernel.api import (
    IN_A_STEP,
    Earlier,
    Fact,
    Proved,
    Setting,
    certificate_in,
    check_earlier,
    parsed_claim,
)


class _Facts(UserList[Fact]):
    """Those of an earlier proof, which is replayed only if they are read. Most steps need no more than its claim."""

    def __init__(self, earlier: Earlier, setting: Setting) -> None:
        self._earlier, self._setting = earlier, setting

    @cached_property
    def data(self) -> list[Fact]:  # type: ignore[override]
        return list(check_earlier(self._earlier, self._setting).facts)


def on_trust(earlier: Earlier, setting: Setting) -> Proved:
    certificate = certificate_in(earlier)
    return Proved(parsed_claim(certificate.claim, certificate.definitions, IN_A_STEP), _Facts(earlier, setting))
