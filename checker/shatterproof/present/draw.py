"""The figure of a certificate, as the bytes of a file."""

from dataclasses import replace

from shatterproof.kernel.api import Verified
from shatterproof.language.errors import InputError
from shatterproof.present.figures.choice import figure
from shatterproof.present.figures.drawing import Drawing
from shatterproof.present.figures.layout import alone, panels
from shatterproof.present.figures.palette import coloured
from shatterproof.present.figures.scene import Scene
from shatterproof.present.prose.words import counted

SUFFIXES = (".svg", ".pdf", ".png", ".tex")
_AS_USUAL = Drawing()


def draw(verified: Verified, suffix: str, drawing: Drawing = _AS_USUAL) -> bytes:
    if suffix not in SUFFIXES:
        raise InputError("the name of a figure should end in .svg, .pdf, .png or .tex")
    scene = figure(verified, drawing.bound)
    if scene is None and drawing.bound:
        raise InputError(f"the proof of `{verified.certificate.name}` has no {drawing.bound} bound that can be drawn")
    if scene is None:
        raise InputError(
            f"`{verified.certificate.name}` has no sensible picture. Figures show points of the line or the plane "
            "(a sheet has up to 512 labellings), finite set systems, graphs, and terms against a variable. "
            "Try `shatterproof explain`"
        )
    if drawing.panel is not None:
        if drawing.panel > (count := len(panels(scene))):
            raise InputError(f"there is no panel {drawing.panel}: this figure has {counted(count, 'panel')}")
        scene = alone(scene, drawing.panel - 1)
    if not drawing.caption:
        scene = replace(scene, caption="")
    return rendered(coloured(scene) if drawing.colour else scene, suffix)


def rendered(scene: Scene, suffix: str) -> bytes:
    if suffix == ".tex":
        from shatterproof.present.figures.tikz import tikz

        return tikz(scene).encode()
    from shatterproof.present.figures.images import image

    return image(scene, suffix[1:])
