"""Evaluates the VC dimension of each standard family, and rewrites the table in docs/families.md."""

import re

from harness import ROOT

import shatterproof as sp

SECONDS = 30
FAMILIES = {
    "rays": "`[a, inf)`",
    "intervals": "`[a, b]`",
    "polynomials(3)": "`p(x) >= 0` on the line, of degree at most 3",
    "sine": "`sin(w*x) >= 0`",
    "halfplanes": "`a*x + b*y + c >= 0`",
    "halfspaces(4)": "`w.x + c >= 0`",
    "halfspaces(20)": "",
    "linear(4)": "`w.x >= 0`",
    "disks": "of any radius",
    "unit_disks": "of radius 1",
    "balls(3)": "of any radius",
    "small_balls(2, 1)": "of radius at most 1",
    "rings": "between two concentric circles",
    "ellipses": "in any direction",
    "rectangles": "axis-parallel",
    "squares": "axis-parallel",
    "boxes(3)": "axis-parallel",
    "cubes(3)": "axis-parallel",
    "rotated_rectangles": "in any direction",
    "rotated_squares": "in any direction",
    "slabs": "between two parallel lines",
    "triangles": "with three vertices",
    "polygons(4)": "intersections of 4 halfplanes",
    "convex_sets": "of any number",
    "stumps(3)": "one coordinate against a threshold, either side",
    "conjunctions(4)": "on `{0,1}^4`; may be empty or contradictory",
    "parities(4)": "on `{0,1}^4`",
}


def row(family, members):
    result = sp.evaluate(f"vc({family})", timeout=SECONDS, theorems=True)
    value = result.certificate.get("value") or "{lower} to {upper}".format(**result.certificate)
    rules = dict.fromkeys(step["rule"] for step in result.certificate["steps"] if step["rule"] != "cite")
    rests_on = ", ".join([*(f"`{rule}`" for rule in rules), *result.rests_on]) or "enumeration"
    print(family, value, flush=True)
    return f"| `{family}` | {members} | {value} | {rests_on} |\n"


if __name__ == "__main__":
    page = ROOT / "docs" / "families.md"
    header = "| family | members | `vc` | rests on |\n|---|---|---|---|\n"
    table = header + "".join(row(*entry) for entry in FAMILIES.items())
    page.write_text(re.sub(re.escape(header) + r"(\|.*\n)*", lambda _: table, page.read_text()))
