"""Upper bounds for rotated rectangles and for two rectangles, against z3 and cvc5. Needs the extra `peers`."""

import argparse

from families import LIMIT, peers, row
from harness import ours, table, timed


def rows(orders, limit):
    baseline = timed([orders, "two_rectangles"], repeats=3)
    if not baseline.output.startswith("vc = 10,"):
        raise SystemExit(f"{orders} printed:\n{baseline.output}")
    for claim, problem, uncertified in [
        ("vc(rotated_rectangles) < 8", ("rotated_rectangles", 2, 8), "does not apply"),
        ("vc(unions(rectangles, 2)) < 11", ("two_boxes", 2, 11), f"{baseline.seconds:.3f} s"),
    ]:
        seconds = ours("check", claim, "--no-theorems", repeats=3).seconds
        yield *row(f"`{claim}`", seconds, peers(*problem, limit=limit), limit), uncertified


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orders", metavar="PATH", help="orders.cpp, compiled. It grows the shattered permutations")
    parser.add_argument("--limit", type=int, default=LIMIT, metavar="SECONDS", help="for each peer")
    options = parser.parse_args()
    header = "whole command", "Shatterproof", "z3", "cvc5", "times as fast", "`orders.cpp`, with no certificate"
    table(header, rows(options.orders, options.limit))
