"""How many random cases the soundness tests try. SHATTERPROOF_EFFORT multiplies the usual number."""

import os
from random import Random


def cases(usual):
    """A generator of random numbers for each case, so that one case can be replayed from its seed."""
    first = int(os.environ.get("SHATTERPROOF_SEED", "0"))
    count = round(usual * float(os.environ.get("SHATTERPROOF_EFFORT", "1")))
    return map(Random, range(first, first + count))
