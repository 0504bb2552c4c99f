"""What a user may choose about a figure. The caller's process reads this, so it imports no kernel."""

from dataclasses import dataclass

from shatterproof.language.errors import InputError

BOUNDS = ("lower", "upper")


@dataclass(frozen=True)
class Drawing:
    colour: bool = False
    caption: bool = True
    bound: str | None = None
    """One half of the figure of `vc(F) = d`: the shattered points, or the argument that no more are."""
    panel: int | None = None
    """Counted from 1, in reading order."""

    def __post_init__(self) -> None:
        if self.bound not in (None, *BOUNDS):
            raise InputError('`bound` should be "lower" or "upper"')
        if self.panel is not None and (type(self.panel) is not int or self.panel < 1):
            raise InputError("`panel` should be a whole number, counted from 1")
