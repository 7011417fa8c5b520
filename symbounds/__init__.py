"""Check the inequality chains of learning theory.

The names in ``__all__`` are the public interface. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from symbounds.collector import importing
from symbounds.hooks import REGISTERED

if TYPE_CHECKING:
    from IPython import InteractiveShell

    from symbounds.catalog import result as result
    from symbounds.catalog import result_ids as result_ids
    from symbounds.chain.chain import Chain as Chain
    from symbounds.chain.hints import cite as cite
    from symbounds.chain.hints import law as law
    from symbounds.chain.result import Result as Result
    from symbounds.derive.rates import compare as compare
    from symbounds.derive.rates import rate as rate
    from symbounds.derive.sizes import sufficient as sufficient
    from symbounds.derive.tails import chernoff as chernoff
    from symbounds.display.latex.export import latex as latex
    from symbounds.display.plots import plot as plot
    from symbounds.display.tables import table as table
    from symbounds.display.widgets import explore as explore
    from symbounds.drafts.opening import check_draft as check_draft
    from symbounds.errors import AmbiguousInput as AmbiguousInput
    from symbounds.errors import InputError as InputError
    from symbounds.numerics.blocks import best_blocks as best_blocks
    from symbounds.numerics.constants import best_constant as best_constant
    from symbounds.numerics.minimizing import minimize as minimize
    from symbounds.numerics.points import NoAnswer as NoAnswer
    from symbounds.numerics.sizes import sample_size as sample_size
    from symbounds.numerics.subject import BoundWarning as BoundWarning
    from symbounds.numerics.thresholds import solve_for as solve_for
    from symbounds.numerics.values import curve as curve
    from symbounds.numerics.values import evaluate as evaluate
    from symbounds.search.checking import check as check
    from symbounds.search.models import Model as Model
    from symbounds.search.models import iid as iid
    from symbounds.search.models import markov as markov
    from symbounds.search.models import repeated as repeated
    from symbounds.search.models import variable as variable
    from symbounds.search.prove.real.hints import cases as cases
    from symbounds.search.prove.real.hints import lemma as lemma
    from symbounds.search.prove.real.hints import substitution as substitution
    from symbounds.search.store.database import no_cache as no_cache
    from symbounds.syntax.latex.read.formula import parse_latex as parse_latex
    from symbounds.syntax.latex.write.prose import TeX as TeX
    from symbounds.syntax.text.reader import parse as parse

__version__ = "0.1.0"

# Loaded on first use, so that `symbounds --help` does not pay for sympy.
_HOMES = {
    "AmbiguousInput": "errors",
    "InputError": "errors",
    "result": "catalog",
    "result_ids": "catalog",
    "Chain": "chain.chain",
    "Result": "chain.result",
    "cite": "chain.hints",
    "law": "chain.hints",
    "check": "search.checking",
    "no_cache": "search.store.database",
    "cases": "search.prove.real.hints",
    "lemma": "search.prove.real.hints",
    "substitution": "search.prove.real.hints",
    "latex": "display.latex.export",
    "TeX": "syntax.latex.write.prose",
    "Model": "search.models",
    "iid": "search.models",
    "markov": "search.models",
    "repeated": "search.models",
    "variable": "search.models",
    "check_draft": "drafts.opening",
    "parse": "syntax.text.reader",
    "parse_latex": "syntax.latex.read.formula",
    "evaluate": "numerics.values",
    "curve": "numerics.values",
    "minimize": "numerics.minimizing",
    "best_blocks": "numerics.blocks",
    "NoAnswer": "numerics.points",
    "BoundWarning": "numerics.subject",
    "sample_size": "numerics.sizes",
    "solve_for": "numerics.thresholds",
    "best_constant": "numerics.constants",
    "chernoff": "derive.tails",
    "sufficient": "derive.sizes",
    "rate": "derive.rates",
    "compare": "derive.rates",
    "plot": "display.plots",
    "table": "display.tables",
    "explore": "display.widgets",
}
__all__ = sorted(_HOMES)

REGISTERED.update(
    text="symbounds.syntax.text.writer:write",
    tidy="symbounds.syntax.text.tidy:tidy",
    latex="symbounds.syntax.latex.write:formula",
    to_sympy="symbounds.syntax.sympy_bridge:to_sympy",
    normal_witness="symbounds.syntax.normals:as_python",
    vector_witness="symbounds.syntax.coordinates:as_python",
    reason="symbounds.syntax.reasons:reason",
    derive_minimum="symbounds.numerics.optimum:derive",
    best_choice="symbounds.numerics.minimizing:best_choice",
    suggest="symbounds.derive.suggestions:suggest",
    is_id="symbounds.catalog:is_id",
    catalog_ids="symbounds.catalog:result_ids",
    textbook="symbounds.catalog:standard_results",
    advice="symbounds.chain.advice:for_claim",
    catalog_entry="symbounds.catalog:result",
    documented_status="symbounds.catalog:documented",
    explain="symbounds.display.explain:explain",
    as_written="symbounds.display.explain.wording:as_written",
    listing="symbounds.display.plain:listing",
    html="symbounds.display.notebook:html",
    draft_html="symbounds.display.draft.html:notebook",
    minimum_html="symbounds.display.notebook:minimum",
)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'symbounds' has no attribute {name!r}")
    with importing():
        value = getattr(import_module(f"symbounds.{_HOMES[name]}"), name)
    globals()[name] = value
    return value


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """For ``%load_ext symbounds``, which adds the ``%%check`` cell magic."""
    import_module("symbounds.display.magic").register(shell)


def __dir__() -> list[str]:
    return __all__
