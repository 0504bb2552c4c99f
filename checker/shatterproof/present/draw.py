"""The figure of a certificate, as the bytes of a file."""

from shatterproof.kernel.api import Verified
from shatterproof.language.errors import InputError
from shatterproof.present.figures.choice import figure
from shatterproof.present.figures.scene import Scene

SUFFIXES = (".svg", ".pdf", ".png", ".tex")


def draw(verified: Verified, suffix: str) -> bytes:
    if suffix not in SUFFIXES:
        raise InputError("the name of a figure should end in .svg, .pdf, .png or .tex")
    scene = figure(verified)
    if scene is None:
        raise InputError(
            f"`{verified.certificate.name}` has no sensible picture. Figures show points of the line or the plane "
            "(a sheet has up to 512 labellings), finite set systems, graphs, and terms against a variable. "
            "Try `shatterproof explain`"
        )
    return rendered(scene, suffix)


def rendered(scene: Scene, suffix: str) -> bytes:
    if suffix == ".tex":
        from shatterproof.present.figures.tikz import tikz

        return tikz(scene).encode()
    from shatterproof.present.figures.images import image

    return image(scene, suffix[1:])
