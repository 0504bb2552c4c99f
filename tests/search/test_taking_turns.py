from shatterproof.kernel.api import Proof, Setting, library
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, finish


def test_a_task_may_be_finished_by_one_goal_while_another_is_working_on_it():
    task = Task("shared", lambda: (None for _ in range(3)))
    prover = Prover(Proof(Scope(library()).term(Source("true", "")), Setting()), lambda *_: [task], True, {})
    next(first := prover.pursue([OpenGoal("first")], level=3))
    finish(prover.pursue([OpenGoal("second")], level=3))
    assert finish(first) is False
