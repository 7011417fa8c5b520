"""The search for proofs of goals with sums, suprema and probability."""

from symbounds.prove.chance.session import prove

__all__ = ["prove"]
