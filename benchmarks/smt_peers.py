"""The direct encoding for z3 and cvc5: symbolic points, and fresh parameters for each labelling.

    python benchmarks/smt_peers.py z3|cvc5 SHAPE DIMENSION POINTS

prints the answer, and the seconds from the first term built to the answer.
"""

import importlib
import sys
import time


def shattering(smt, shape, d, n):
    def member(name):
        def reals(letter, count):
            return [smt.Real(f"{letter}{name}_{i}") for i in range(count)]

        low, high, [size], normals = reals("l", d), reals("h", d), reals("s", 1), reals("w", 9)

        def box(p, low, high):
            return smt.And(*(c for i in range(d) for c in (low[i] <= p[i], p[i] <= high[i])))

        return {
            "boxes": lambda p: box(p, low, high),
            "two_boxes": lambda p: smt.Or(box(p, low, high), box(p, reals("m", d), reals("k", d))),
            "rotated_rectangles": lambda p: box([p[0] + size * p[1], p[1] - size * p[0]], low, high),
            "cubes": lambda p: smt.And(*(c for i in range(d) for c in (low[i] <= p[i], p[i] <= low[i] + size))),
            "balls": lambda p: sum((p[i] - low[i]) * (p[i] - low[i]) for i in range(d)) <= size,
            "triangles": lambda p: smt.And(
                *(normals[k] * p[0] + normals[k + 1] * p[1] + normals[k + 2] >= 0 for k in (0, 3, 6))
            ),
        }[shape]

    points = [[smt.Real(f"p{i}_{j}") for j in range(d)] for i in range(n)]
    for labelling in range(2**n):
        holds = member(labelling)
        yield from (holds(p) if labelling >> i & 1 else smt.Not(holds(p)) for i, p in enumerate(points))


if __name__ == "__main__":
    peer, shape, dimension, points = sys.argv[1:]
    smt = importlib.import_module({"z3": "z3", "cvc5": "cvc5.pythonic"}[peer])
    started = time.perf_counter()
    solver = smt.Solver()
    solver.add(*shattering(smt, shape, int(dimension), int(points)))
    print(solver.check(), time.perf_counter() - started)
