"""The argument and the figure of a certificate, made ready for a web page."""

from base64 import b64encode
from collections.abc import Sequence

from shatterproof.kernel.api import Verified
from shatterproof.present.explain import blocks
from shatterproof.present.figures.choice import figure
from shatterproof.present.figures.images import image
from shatterproof.present.prose.document import with_statements
from shatterproof.present.report import Exhibit


def exhibit(verified: Verified, readings: Sequence[str], explained: bool) -> Exhibit:
    scene, argument = figure(verified), with_statements(blocks(verified, readings)) if explained else []
    if scene is None:
        return Exhibit(argument)
    picture = b64encode(image(scene, "svg", captioned=False)).decode()
    return Exhibit(argument, scene.typographic(scene.caption), f"data:image/svg+xml;base64,{picture}")
