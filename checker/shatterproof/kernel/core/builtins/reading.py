"""Data from files and from Python."""

from shatterproof.kernel.core.errors import Undefined
from shatterproof.kernel.core.evaluator.functions import Call, Request, builtin
from shatterproof.kernel.core.values.collections import is_exact
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.text import show


def _read(call: Call, _: Conditions, path: Value) -> Value:
    if type(path) is not str or not all(map(is_exact, call.options.values())):
        raise Undefined("this takes a path in double quotes, and options that are texts, numbers or lists of them")
    arguments = [show(path), *(f"{name}={show(value, None)}" for name, value in sorted(call.options.items()))]
    function = call.node.name
    return call.data(Request(f"{function}({', '.join(arguments)})", function, path, call.options, call.node.place))


for _usage in (
    "points(PATH, columns=[NAMES], COLUMN=VALUE): the rows of a table, as a list of points",
    "sets(PATH, OPTION=VALUE): a set system, from a file with one set a line",
    'matrix(PATH, rows="sets"): a set system, from an incidence matrix whose rows are "sets" or "points"',
    "graph(PATH, OPTION=VALUE): an undirected graph, without loops or repeated edges",
    "graphs(PATH, OPTION=VALUE): a list of graphs, from a file that holds many",
    "given(NAME): a value that was passed from Python",
):
    builtin(_usage, informed=True)(_read)
