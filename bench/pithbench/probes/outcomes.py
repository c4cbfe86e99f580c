"""The things that sweeps watch."""

from pithbench.probes.experiments import SweepOutcome
from pithbench.probes.trial import Trial


def _winner(trial: Trial) -> str:
    if trial.kept:
        return "both" if trial.leaked else "story"
    return "rival" if trial.leaked else "neither"


def _article(trial: Trial) -> str:
    return "whole" if not trial.lost else "part lost" if trial.kept else "silently lost"


def _fate_of(block: str) -> SweepOutcome:
    """Whether the article blocks whose names start with `block` are all kept."""
    return SweepOutcome(
        ("kept", "lost"),
        lambda trial: "lost" if any(name.startswith(block) for name in trial.lost) else "kept",
    )


LEAK = SweepOutcome(("dropped", "leaked"), lambda trial: "leaked" if trial.leaked else "dropped")
LEAD = _fate_of("lead")
PROSE = _fate_of("prose")
WINNER = SweepOutcome(("story", "both", "rival", "neither"), _winner)
ARTICLE = SweepOutcome(("whole", "part lost", "silently lost"), _article)
VERDICT = SweepOutcome(
    ("readerable", "not readerable"),
    lambda trial: "readerable" if trial.reply.readerable else "not readerable",
    needs_predictor=True,
)
