"""Plots. Each takes an ``ax`` or makes one, and returns it."""

from symbounds.display.plots.bounds import bound, sample_sizes
from symbounds.display.plots.canvas import save
from symbounds.display.plots.markov import dependence
from symbounds.display.plots.optimum import objective
from symbounds.display.plots.steps import slack


class plot:
    """``bound``, ``objective``, ``slack``, ``dependence`` and ``sample_sizes`` draw on ``ax``, or
    on a new matplotlib figure, and return the axes. ``save`` writes PDF, SVG or PNG."""

    bound = staticmethod(bound)
    objective = staticmethod(objective)
    slack = staticmethod(slack)
    dependence = staticmethod(dependence)
    sample_sizes = staticmethod(sample_sizes)
    save = staticmethod(save)
