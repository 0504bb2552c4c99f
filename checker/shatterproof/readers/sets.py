"""A set system, from a file with one set a line or a published format of hypergraphs."""

import json

from shatterproof.readers import formats, set_lists
from shatterproof.readers.labels import labelled, refuse_stray
from shatterproof.readers.objects import from_python
from shatterproof.readers.source import Data, Reading, Source
from shatterproof.readers.structures import Hypergraph


def read(source: Source) -> Reading:
    if form := formats.published(source, "sets"):
        source.allow()
        system = formats.parse(source, form)
        return source.reading(system.data(), f"{system.summary()}, in {formats.FORMATS[form].title} format")
    source.allow("ground", "header", "labels", "empty", "comments")
    members = set_lists.read(source)
    ground, index = labelled(source, (token for member in members for token in member.tokens))
    if "ground" in source.options:
        ground, found = _stated_ground(source), ground
        places = {json.dumps(label): i for i, label in enumerate(ground)}
        for token, position in index.items():
            if (label := json.dumps(found[position])) not in places:
                line = next(member.line for member in members if token in member.tokens)
                raise source.error(f"{token} is not in the given ground", line)
            index[token] = places[label]
    elif not all(type(point) is int for point in ground):
        refuse_stray(source, (token for member in members if not member.marked for token in member.tokens))
    system = Hypergraph(ground, [list(map(index.__getitem__, member.tokens)) for member in members])
    return source.reading(system.data(), system.summary())


def _stated_ground(source: Source) -> list[Data]:
    stated = source.options["ground"]
    if not isinstance(stated, list):
        raise source.error("ground must be a list of the points, such as ground=[1, 2, 3]")
    return list({json.dumps(label): label for label in map(from_python, stated)}.values())
