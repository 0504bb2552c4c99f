"""libsvm and SVMlight data: a line has a label, perhaps a `qid`, and `index:value` for the features that are not 0."""

from shatterproof.clock import ticking
from shatterproof.language import limits
from shatterproof.readers.formats.records import limit_count, naturals
from shatterproof.readers.numerals import short_number
from shatterproof.readers.source import Source, quoted
from shatterproof.readers.table import Table


def read(source: Source) -> Table:
    """The features are the first columns, and `label` and `qid` the last."""
    source.allow("columns", "base", "features", "label", "qid")
    lines, labels, queries, features = [], [], [], []
    for line, text in enumerate(ticking(source.text.split("\n")), 1):
        if words := text.partition("#")[0].split():
            labels.append("?" if ":" in words[0] else words.pop(0))  # with many labels to a row, it may have none
            if labels[-1] != "?" and None in map(short_number, labels[-1].split(",")):
                raise source.error(f"the label {quoted(labels[-1])} is not a number", line)
            queries.append(words.pop(0)[4:] if words and words[0].startswith("qid:") else "?")
            features.append(_features(source, words, line))
            lines.append(line)
    base = source.natural("base")
    if base is None:
        base = 0 if any(0 in row for row in features) or "indices are zero-based" in source.text[:500] else 1
    if base > 1:
        raise source.error("base must be 0 or 1")
    width = source.natural("features") or max((max(row, default=0) + 1 - base for row in features), default=0)
    if not any(features):
        raise source.error("the file holds no feature; expected lines such as 1 3:0.5")
    for line, row in zip(lines, features, strict=True):
        if max(row, default=0) - base >= limits.VARIABLES:
            raise source.error(f"feature {max(row):,} is past the limit of {limits.VARIABLES:,} coordinates", line)
        if stray := [index for index in row if not base <= index < base + width]:
            raise source.error(f"there is a feature {stray[0]}, but they run from {base} to {base + width - 1}", line)
    if width > limits.VARIABLES:
        raise source.error(f"features may be at most {limits.VARIABLES:,}")
    limit_count(source, width * len(lines), "coordinates", 0)
    rows = [
        [*(row.get(index, "0") for index in range(base, base + width)), label, query]
        for row, label, query in ticking(zip(features, labels, queries, strict=True))
    ]
    table = Table(source, rows, lines, width + 2, [""] * width + ["label", "qid"])
    table.form, table.numeric = f"a libsvm file whose features count from {base}", list(range(width))
    return table


def _features(source: Source, words: list[str], line: int) -> dict[int, str]:
    features = {}
    for word in words:
        name, _, value = word.partition(":")
        if not value:
            raise source.error(f"expected index:value, not {quoted(word)}", line)
        [index] = naturals(source, [name], line)
        if index in features:
            raise source.error(f"feature {index} is given twice", line)
        features[index] = value
    return features
