"""One job against two on a hard goal, the check included: python benchmarks/cubes.py [POINTS SIZE]"""

import sys
from time import perf_counter

from formulas import frankl_pach

from shatterproof.kernel.refutation import check_refutation, size
from shatterproof.search.sat import Refuted, decide
from shatterproof.search.workers import workers


def main(points: int = 9, members: int = 32) -> None:
    clauses, branch = frankl_pach(points, members)
    print(f"`frankl_pach({points}, 2) < {members}`\n")
    print("| jobs | cubes | search | check | in all | speed-up |\n|---|---|---|---|---|---|")
    totals = []
    for jobs in 1, 2:
        start = perf_counter()
        with workers(jobs):
            answer = decide(clauses, branch=branch)
            if not isinstance(answer, Refuted):
                raise SystemExit("the goal is satisfiable")
            search = perf_counter() - start
            check_refutation(clauses, answer.proof)
        totals.append(total := perf_counter() - start)
        print(
            f"| {jobs} | {size(answer.proof)[1]} | {search:.1f} s | {total - search:.1f} s | {total:.1f} s "
            f"| {totals[0] / total:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
