"""Widgets for notebooks. They need ipywidgets, which is loaded when one is made."""

from symbounds.display.widgets.curves import bound, dependence
from symbounds.display.widgets.proofs import hypotheses, proof


class explore:
    """``proof`` steps through a proof, ``hypotheses`` switches them off, and ``bound`` and
    ``dependence`` have sliders. Each has ``controls``, and is saved with a still picture."""

    proof = staticmethod(proof)
    hypotheses = staticmethod(hypotheses)
    bound = staticmethod(bound)
    dependence = staticmethod(dependence)
