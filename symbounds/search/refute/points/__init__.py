"""Search for real points: counterexamples to a claim, and examples of its assumptions."""

from symbounds.search.refute.points.counterexamples import find_counterexample
from symbounds.search.refute.points.examples import find_example

__all__ = ["find_counterexample", "find_example"]
