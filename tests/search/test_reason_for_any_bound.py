"""The reason for an unknown `vc(F) = inf`."""

import shatterproof as sp
from shatterproof.clock import OutOfTime
from shatterproof.search import families


def test_it_names_no_size_that_the_lower_bound_may_have_passed(monkeypatch):
    def out_of_time(*_):
        raise OutOfTime

    monkeypatch.setattr(families, "exclude", out_of_time)
    reason = sp.check("vc(intersections(sine, rays)) = inf", theorems=False).reason
    assert "the search for a size at which no set is shattered has not finished" in reason
