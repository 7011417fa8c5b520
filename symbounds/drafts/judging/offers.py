"""The ``assume`` comments that would prove a step. None is offered that we could not read back."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from symbounds.drafts.judging.problems import Case
from symbounds.drafts.reading import comments
from symbounds.drafts.reading.scan import Comment
from symbounds.errors import InputError
from symbounds.kernel.binding import called_names, substitute
from symbounds.kernel.terms import Term, all_of, var
from symbounds.syntax.latex.read.context import Findings, Setting
from symbounds.syntax.latex.read.source import tokens_of
from symbounds.syntax.latex.write import formula

_LEAD = "% symbounds assume: "
_TYPED, _MOST = 20, 6  # the size of a condition that is asked for, and their number
_IN_A_FONT = re.compile(".(bold|bm|tt)(_|$)")  # it is spelled as typed only in a real condition
_OF_A_SUPERSCRIPT = re.compile("(At|Round)(_|$)")  # our name for x^{(t)} is no name of the draft


def wants(case: Case, conditions: Sequence[Term]) -> tuple[str, ...]:
    """A comment for each, unless one is more than an author would type."""
    firsts = (  # Gamma is defined where x > 0, or x is no integer
        term.args[0] if term.op == "or" and term.args[0].op == "gt" else term for term in conditions
    )
    needed = [term for term in dict.fromkeys(firsts) if term.free and not _is_of_gamma(term)]
    needed = list(map(_at_any_index, needed))
    if any(term.bound or term.size > _TYPED for term in needed) or len(needed) > _MOST:
        return ()
    return assuming(case, needed)


def assuming(case: Case, conditions: Sequence[Term]) -> tuple[str, ...]:
    texts = [_typed(case, _at_any_index(term)) for term in conditions]
    return tuple(_LEAD + text for text in dict.fromkeys(texts)) if all(texts) else ()


def quoted(offers: Sequence[str]) -> str:
    """The formulas share a comment. A named fact has its own, since it has no dollar signs."""
    texts = [offer.removeprefix(_LEAD) for offer in offers]
    formulas = ", ".join(text for text in texts if text.startswith("$"))
    named = "; ".join(text for text in texts if not text.startswith("$"))
    return " and ".join(f"'{_LEAD}{text}'" for text in (formulas, named) if text)


def _is_of_gamma(condition: Term) -> bool:
    """That a value of Gamma is not 0 follows once it is defined."""
    return condition.op == "ne" and any(part.op == "Gamma" for part in condition.walk())


def _at_any_index(condition: Term) -> Term:
    """A comment on a_i holds for each i."""
    while condition.op == "forall" and not condition.args[2:]:
        body = condition.args[0]
        if body.op != "implies" or body.args[0].value != "integer":
            break
        condition = body.args[1]
    return substitute(condition, {var("i1"): var("j")})


def _typed(case: Case, condition: Term) -> str:
    if any(map(_OF_A_SUPERSCRIPT.search, condition.names)):
        return ""
    # The r_ of r_i has its mark only beside a number r.
    entries = [x for x in condition.free if x.value.endswith("_") and not x.declared]
    condition = substitute(condition, {x: var(x.value[:-1]) for x in entries})
    if not condition.is_real and any(_IN_A_FONT.search(name) for name in condition.names):
        return ""
    is_named = condition.op == "fact" and condition.value != "integer"
    text = str(condition) if is_named else f"${_in_latex(case, condition)}$"
    functions = frozenset(_stems(leaf.value for leaf in called_names(condition)))
    setting = Setting(opaque=True, functions=functions, applied=functions)
    tokens = tokens_of(text, "", 1)
    with suppress(InputError):
        read = comments.assumptions(Comment("assume", text, tokens[0], tokens), setting, Findings())
        whole = all_of(read)
        if _stems(whole.names) == _stems(condition.names) and _arrays(whole) == _arrays(condition):
            return text
    return ""


def _arrays(term: Term) -> set[str]:
    """A comment is read by itself, so it must show its vectors and matrices."""
    return _stems(leaf.value for leaf in term.free if leaf.declared)


def _stems(names: Iterable[str]) -> set[str]:
    """x_t is one name in some places, and two in others."""
    parts = (part for name in names for part in name.removesuffix("_of").split("_"))
    return {part for part in parts if part and not part.isdigit()}


def _in_latex(case: Case, condition: Term) -> str:
    leaves = sorted(condition.free, key=str)
    plain = {
        x: Term(x.op, (), f"s{k}", "", x.declared)
        for k, x in enumerate(leaves)
        if not x.value.isidentifier()
    }
    macros = {plain.get(leaf, leaf).value: case.spelling(leaf.value) for leaf in leaves}
    macros = {name: tex for name, tex in macros.items() if tex not in (name, formula(var(name)))}
    return formula(substitute(condition, plain), macros if condition.is_real else None)
