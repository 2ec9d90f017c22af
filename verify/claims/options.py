"""What a user can set about checking one claim."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    examples: int = 200  # stress trials a claim; 0 turns them off
    seed: int = 0
    timeout: float = 600.0  # seconds a claim: a safety net, far above what the budget allows
    budget: float = 1.0  # multiplies the steps that each search may take
