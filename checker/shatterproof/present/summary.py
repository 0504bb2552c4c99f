"""The few lines that say why a verdict holds."""

from shatterproof.kernel.verify import Verified


def summarise(verified: Verified) -> tuple[dict[str, str], list[str]]:
    """The counterexample by name, and the lines."""
    return {}, [
        f"{step.stored['rule']}: {step.stored.get('about', '')[:100]}" for step in verified.proof.steps.values()
    ][:6]
