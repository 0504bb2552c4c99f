"""How the time to find the VC dimension grows with the size of the family."""

import json

from harness import ours, table

SIZES = (10, 100)
CLAIMS = {
    "`boxes(d)`": lambda d: f"vc(boxes({d})) = {2 * d}",
    "k intervals": lambda k: f"vc(unions(intervals, {k})) = {2 * k}",
    "`polygons(k)`, from above": lambda k: f"vc(polygons({k})) <= {2 * k + 1}",
}


def seconds(claim):
    """In process, so that starting the interpreter does not hide the growth. The kernel's check is included."""
    return min(json.loads(ours("check", claim, "--json").output)["results"][0]["seconds"] for _ in range(3))


def rows():
    for name, claim in CLAIMS.items():
        small, large = (seconds(claim(size)) for size in SIZES)
        yield name, f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f}"


if __name__ == "__main__":
    table(("`vc` of", *(f"size {size}" for size in SIZES), "ratio"), rows())
