"""Symbols that the text makes something other than fixed reals, where our laws do not hold."""

import re

from symbounds.drafts.context.facts import Fact, symbols_in
from symbounds.drafts.english.described import may_depend, ties_in
from symbounds.drafts.reading.step import Step
from symbounds.kernel.binding import called_names
from symbounds.kernel.sorts import MATRIX
from symbounds.kernel.terms import Term, var
from symbounds.syntax.latex.read.names import flat_name

_NOT_REAL = re.compile(
    r"\\in ?\\mathbb\{(?:[CF]\}|Z\}(?:_\{?[2-9pqnm]\b|/))"
    r"|\\in ?[\[(][^,]*,\+?\\infty ?\]$|\\in ?\[-\\infty"
    r"|^[^:]*\\in.*\\cup ?\\\{(?:\+|\\pm ?)?\\infty"
    r"|: (?:\S+ ){0,3}\(?(?:complex(?: numbers?|-valued|\)| eigen| root| scalar|$)|quaternion"
    r"|imaginary|extended real|(?:cardinal|ordinal)s?\b)"
    r"|: (?:\S+ ){0,2}elements? of (?:an?|the) (?:\S+ )?(?:group|ring|field|algebra|monoid)\b"
)
_OPERATOR = re.compile(
    r": (?:\S+ ){0,3}(?:project(?:ion|or)|operator|kernel|rotation|reflection|permutation"
    r"|linear map|tensor|isometr|unitar)"
)
_DEPENDS = re.compile(r"(?<!not )\b(?:function of|depend\w* on|var(?:y|ies|ying) with) \\?(\w+)")
_OF_MATRICES = re.compile(r"^(?!.*commut).*(matrices|matrix exp|preconditioner)")
_MATRIX = re.compile(r"([ABHMPQSUVW]|Sigma|Lambda)(_\w)?")
_FLOW = re.compile(r"along (the|a|this) (\w+ )?(flow|trajector|dynamics)")
_ALONG_A_FLOW = [(name, "t") for name in ("L", "V", "w", "x", "theta")]
_MODULAR = re.compile(r" (mod(ulo)?|field|elements)$")
_DECIMAL = re.compile(r"base.(10|ten)")


def leave_out_if_not_real(step: Step) -> None:
    if step.unread:
        return
    parts = [part for reading in step.readings for part in reading.walk()]
    if cause := _cause(step, parts):
        step.unread, step.is_out_of_scope = cause, True


def _cause(step: Step, parts: list[Term]) -> str:
    own = symbols_in(step.nodes)
    facts = [fact for fact in step.facts if not own.isdisjoint(fact.subjects)]
    operators = [fact for fact in facts if _OPERATOR.search(fact.text)]
    names = {name for reading in step.readings for name in reading.names}
    for fact in facts:
        is_an_order = r"\infty" in fact.text and names.isdisjoint(fact.subjects)  # as of a norm
        if _NOT_REAL.search(fact.text) and not (is_an_order and fact.subjects <= {"p", "q"}):
            return f"{_said(fact)}, and only reals are checked"
        if _varies_unseen(fact, parts):
            return f"{_said(fact)}, which the step does not show"
    if _are_multiplied({name for fact in operators for name in fact.subjects}, parts):
        return f"{_said(operators[0])}, and such factors need not commute"
    if _OF_MATRICES.search(step.prose.rpartition(". ")[2]) and _has_two_orders(parts):
        return "the text speaks of matrices, and such factors need not commute"
    ties = ties_in(facts).union(_ALONG_A_FLOW if _FLOW.search(step.prose) else ())
    for body, variable in (part.args[:2] for part in parts if part.op == "derivative"):
        bare = {leaf.value for leaf in body.free - called_names(body)}
        if may_depend(bare, variable.names, ties):
            return f"the text lets a letter depend on {variable}, which the step does not show"
    for fact in (fact for fact in step.facts if not fact.symbols):
        if _MODULAR.search(fact.text) or (_DECIMAL.search(fact.text) and r"\log" in step.text):
            return f"the text says '{fact.text[:80]}'"
    if not any("i" in f.subjects for f in facts) and _has_a_phase(step, parts):
        return "its i may be the imaginary unit, and only reals are checked"
    return ""


def _said(fact: Fact) -> str:
    return f"line {fact.place.line} says {fact.text[:80]}"


def _varies_unseen(fact: Fact, parts: list[Term]) -> bool:
    """A bare y that is "a function of x" is no constant in a sum or a derivative over x."""
    found = _DEPENDS.search(fact.text)
    return found is not None and any(
        found[1] == leaf.value and var(name) in part.args[0].free - called_names(part)
        for part in parts
        for leaf in part.bound
        for name in fact.subjects
    )


def _are_multiplied(names: set[str], parts: list[Term]) -> bool:
    """Whether two of them stand as numbers in one product or power."""
    leaves = set(map(var, names))
    return len(leaves) > 1 and any(
        part.op in ("mul", "pow") and len(leaves & part.free - called_names(part)) > 1
        for part in parts
    )


def _has_two_orders(parts: list[Term]) -> bool:
    """Whether two capitals that are read as numbers meet in a product or a power."""
    leaves = (p for p in parts if p.op in ("var", "index") and p.sort.kind != "sequence")
    capitals = {p for p in leaves if p.sort is not MATRIX and _MATRIX.fullmatch(flat_name(p))}
    capitals -= {part.args[0] for part in parts if part.op == "index"}  # entries do commute
    products = (part for part in parts if part.op in ("mul", "pow", "exp"))
    return any(len(capitals.intersection(p.walk()) - called_names(p)) > 1 for p in products)


def _has_a_phase(step: Step, parts: list[Term]) -> bool:
    """As e^{it}, where i is no index."""
    unit = var("i")
    is_index = any(p.op == "index" and unit in p.args[1].free for p in parts)
    if is_index or not any(unit in reading.free for reading in step.readings):
        return False
    return any(
        inner.op == "mul" and (unit in inner.args or -unit in inner.args)
        for part in parts
        if part.op == "exp"
        for inner in part.walk()
    )
