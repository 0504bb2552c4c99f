"""Reruns the benchmarks, and puts their tables into docs/performance.md. One whose peer is not given is skipped."""

import argparse
import subprocess
import sys

from harness import ROOT

PEERS = {
    "families": [],
    "structure": [],
    "reach": ["orders"],
    "systems": ["cadical"],
    "lrat": ["cake_lpr"],
    "graphs": ["graphs", "vcdim"],
    "traces": ["sage"],
    "nets": [],
    "finite": ["finite"],
    "lean": [],
    "bounds": [],
    "figures": [],
    "interfaces": [],
    "overhead": [],
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="BENCHMARK", help=", ".join(PEERS))
    for peer in (peer for peers in PEERS.values() for peer in peers):
        parser.add_argument(f"--{peer}", metavar="PATH")
    options, page = parser.parse_args(), ROOT / "docs" / "performance.md"
    for name in options.only or PEERS:
        if None not in (paths := [getattr(options, peer) for peer in PEERS[name]]):
            tables = subprocess.check_output([sys.executable, ROOT / "benchmarks" / f"{name}.py", *paths], text=True)
            print(tables, flush=True)
            head, start, rest = page.read_text().partition(f"<!-- {name} -->")
            page.write_text(f"{head}{start}\n\n{tables.strip()}\n\n{rest[rest.index('<!-- end -->') :]}")
