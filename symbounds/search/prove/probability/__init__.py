"""The search for proofs of goals with sums, suprema and probability."""

from symbounds.search.prove.probability.session import Unfinished, prove

__all__ = ["Unfinished", "prove"]
