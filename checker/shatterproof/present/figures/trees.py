"""A tree of recursive calls, with the choice that each call makes."""

from shatterproof.kernel.api import items
from shatterproof.present.evidence.recursion import CallTree, Invocation
from shatterproof.present.figures.scene import BLACK, CHARACTER_WIDTH, DARK, SHADE, WIDTH, Pen, Scene, box
from shatterproof.present.prose.recursion import introduction
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import clipped, counted, plain, spaced

_MOST_LEAVES, _MOST_BOXES, _MOST_LEVELS = 16, 8, 12
_SIZE, _STEP = 7.0, 32.0
"""Of the type; and from one level to the next."""
_LONGEST_LEAF = 30


def tree_of_calls(tree: CallTree) -> Scene:
    """The root is on top. Labels of the last level that would touch are turned upright."""
    levels = [[tree.root]]
    while len(levels) < _MOST_LEVELS and len(below := [c for call in levels[-1] for c in call.calls]) > 0:
        if len(below) > (_MOST_BOXES if any(call.calls for call in below) else _MOST_LEAVES):
            break
        levels.append(below)
    last = len(levels) - 1
    ends = [call for call in tree.root.walk() if call.level == last or (call.level < last and not call.calls)]
    room = WIDTH / len(ends)
    across = {call: (index + 0.5) * room for index, call in enumerate(ends)}
    for call in (call for level in reversed(levels) for call in level if call not in across):
        across[call] = (across[call.calls[0]] + across[call.calls[-1]]) / 2
    texts = {call: clipped(_label(call), _LONGEST_LEAF if len(ends) > 1 else 70) for call in across}
    longest = max(_length(texts[call]) for call in ends)
    upright = longest + 8 > room
    scene = Scene(last * _STEP + 8 + (longest if upright else 8))
    for call, x in across.items():
        y, text = scene.height - 8 - call.level * _STEP, texts[call]
        if call.parent:
            pen = Pen(1, DARK, 0.8, (2.5, 2.0) if call.answer is False else ())
            scene.draw(pen, [[(across[call.parent], y + _STEP - 6), (x, y + 6)]])
        if upright and call in ends:
            scene.write((x, y + 4), text, _SIZE, "right", 90)
            continue
        if call.choices:
            half = _length(text) / 2 + 3
            scene.draw(Pen(2, SHADE), [outline := box(x - half, y - 6, 2 * half, 12)])
            scene.draw(Pen(3, BLACK, 0.6), [outline])
        scene.write((x, y), text, _SIZE)
    answers = {call.answer for call in across if call.parent}
    scene.caption = spaced(
        plain(introduction(tree)),
        "Solid lines lead to the sets that hold the point, and dashed lines to the others." * (None not in answers),
        "A leaf shows one of the sets that are left." * any(_shows_a_set(call) for call in ends),
        f"The first {counted(len(levels), 'level')} are drawn." * (last < tree.depth),
    )
    return scene


def _length(text: str) -> float:
    return len(text) * _SIZE * CHARACTER_WIDTH


def _shows_a_set(call: Invocation) -> bool:
    return not call.choices and call.system is not None and call.system.count > 0


def _label(call: Invocation) -> str:
    if len(call.choices) == 1:
        return brief(next(iter(call.choices.values())))
    if call.choices:
        return ", ".join(f"{name} = {brief(value)}" for name, value in call.choices.items())
    if call.system is not None:
        return brief(items(call.system)[0]) if call.system.count else "no sets"
    return ", ".join(f"{name} = {brief(value)}" for name, value in call.arguments.items())
