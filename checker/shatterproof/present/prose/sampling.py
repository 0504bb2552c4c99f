"""How a probability, an expectation or a count was found, in words."""

from shatterproof.kernel.api import Value, is_closed
from shatterproof.present.evidence.findings import Summed
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import formula

_METHODS = {
    "listing": "All {size} cases are gone through.",
    "multisets": "The order of {name} does not matter, so the sum is over {size} multisets, with multinomial weights.",
    "sets": "Only the set of items in {name} matters, so the sum is over {size} sets, each weighted by the number of "
    "lists that use all of it.",
    "convolution": "Only sums over the items of {name} matter. Convolution gives their distribution, on {size} values.",
    "support diagram": "Only the set of items in {name} matters. The condition on which of the {size} items are drawn "
    "is put on a decision diagram, and the lists are counted by inclusion and exclusion.",
    "patterns": "It only matters which draws of {name} are equal, so lists are counted by their pattern of repeats.",
    "diagram": "With {name} described by {size} Boolean variables, the cases are counted on a decision diagram.",
    "models": "With a Boolean variable for each of the {size} sets that {name} may hold, the models of the formula are "
    "counted.",
}


def summed(finding: Summed) -> str:
    node, method = finding.node, finding.method
    if not is_closed(finding.total):
        return ""
    total, body = _number(finding.total), formula(node.args[-1].text, 80)
    among = "cases" if finding.cases is None else f"of {_number(finding.cases)} equally likely cases"
    if node.name in ("prob", "count"):
        said = f"{body} holds in {total} {among}."
    else:
        said = f"{body} adds up to {total}" + ("." if finding.cases is None else f" over a total {among}.")
    name = formula(node.args[0].name) if len(node.args) == 2 else "a variable"
    return f"{said} {_METHODS[method.name].format(name=name, size=f'{method.size:,}')}" if method else said


def _number(value: Value) -> str:
    return formula(brief(value))
