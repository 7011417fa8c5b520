"""Search for real points: counterexamples to a claim, and examples of its assumptions."""

from symbounds.refute.points.counterexamples import find_counterexample
from symbounds.refute.points.examples import find_example

__all__ = ["find_counterexample", "find_example"]
