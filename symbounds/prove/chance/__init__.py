"""The search for proofs of goals with sums, suprema and probability."""

from symbounds.prove.chance.session import Unfinished, prove

__all__ = ["Unfinished", "prove"]
