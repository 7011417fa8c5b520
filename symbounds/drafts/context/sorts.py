"""Letters that a step has as real numbers, though the text makes them of something else."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.drafts.context.chance import family, family_of_name
from symbounds.drafts.context.facts import Fact, Grade, sides_of, symbols_in
from symbounds.drafts.context.formulas import INDICES, FactReader
from symbounds.drafts.english.described import ties_in
from symbounds.drafts.reading.displays import Step
from symbounds.drafts.reading.own_notation import redefined_in
from symbounds.drafts.reading.symbols import Kind
from symbounds.errors import InputError
from symbounds.kernel.binding import called_names
from symbounds.kernel.sorts import MATRIX, VECTOR, Sort
from symbounds.kernel.terms import Term, var
from symbounds.syntax.latex.read.context import Setting
from symbounds.syntax.latex.read.names import entry
from symbounds.syntax.latex.read.nodes import Nodes, letters, runs, tex, walk

_COMPLEX = re.compile(
    r"(\\in|\\to|\\rightarrow) ?\\math(bb|bf)\{C\}"
    r"|: (\S+ ){0,3}(complex|fourier|characteristic function)\b"
)
_MADE_REAL = re.compile(r"(\\?\|).*\1(_\w)?(\^\w)?|\\(Re|Im)\b.*|\\\w+\{(Re|Im)\}.*")
# The reader takes these for numbers: I - H, a Hessian, a table of entries, and a Gram matrix.
_A_MATRIX = re.compile(
    r"^I[-+].*[A-Z]|\\nabla ?\^\{?2|\\begin\{[pb]matrix\}.*&.*\\\\|[A-Z]\^\{?\\top\}? ?[A-Z]$"
)
_MAKES_A_NUMBER = re.compile(r"\||\\langle|[tT]r\b|\\det|_\{?\\m(in|ax)|\\top\}? ?\\nabla")
_OF_MATRICES = re.compile(
    r"\\in ?(\\\w+\{)?(S?[OU]|[GS]L|M|S|Sym)\}?([_^(]\S*)$|:(\\?\w+|\\\w+\{\w\})\\to ?\4$"
    r"|: (\S+ ){0,3}(symmetric|linear|matri(x|ces)|laplacian|hessian|jacobian|covariance)\b"
)
_IS_NUMERIC = re.compile(r"random variable|function|entr(y|ies)|eigenvalue|\bnorm\b|trace|rank")


def not_real(step: Step, facts: Sequence[Fact], reader: FactReader, setting: Setting) -> str:
    """Why the laws of real numbers may not hold for the step, or nothing."""
    claim = step.readings[0]
    if notation := redefined_in(step.text, claim, setting):
        return f"the draft gives {notation} a meaning of its own"
    spaces = (f for f in facts if "complex hilbert" in f.text.lower() and r"\langle" in step.text)
    if space := next(spaces, None):
        return f"{_said(space)}, and only reals are checked"
    is_another = "hprime" in claim.names and "h'" in setting.nouns
    formulas = (f for f in facts if f.defines and f.nodes and f.left.startswith("h("))
    if is_another and (formula := next(formulas, None)):  # it would make h' the derivative
        return f"{_said(formula)}, and h' is another function"
    own = {name + mark for name in map(family_of_name, claim.names) for mark in ("", "_")}
    for name, fact in _complex(facts).items():
        if name in own or name + "_" in own:
            return f"{_said(fact)}, and only reals are checked"
    if tie := next((f for f in facts if _ties_a_constant(f, step)), None):
        return f"{_said(tie)}, so a letter may change where the step holds it fixed"
    if tie := next((f for f in facts if _changes_in_a_sum(f, claim)), None):
        return f"{_said(tie)}, so it may change with the index of a sum here"
    products = [part for part in claim.walk() if _multiplies(part, _numbers(part))]
    for name in (name for part in products for name in _numbers(part).values()):
        is_dotted = any(form in step.text for form in (rf"{name}\cdot", rf"\cdot {name}"))
        if is_dotted and step.scope.sorts.get(name) == Kind.VECTOR:
            return f"the text makes {name} a vector, and its product was read as one of numbers"
    arrays = _arrays(facts, reader, setting) if products else {}
    for sort, product in ((sort, part) for sort in (MATRIX, VECTOR) for part in products):
        numbers = _numbers(product).items()
        found = {leaf: arrays[name, sort] for leaf, name in numbers if (name, sort) in arrays}
        if _multiplies(product, found):
            first = min(found.values(), key=lambda fact: (fact.place.line, fact.text))
            return f"{_said(first)}, and such factors do not multiply as numbers do"
    return ""


def _multiplies(part: Term, leaves: Collection[Term]) -> bool:
    """Whether it multiplies two different ones among them."""
    if part.op not in ("mul", "pow", "exp") or len(leaves) < 2:
        return False
    return part.op != "mul" or sum(any(x in leaves for x in _numbers(f)) for f in part.args) > 1


def _said(fact: Fact) -> str:
    return f"line {fact.place.line} says {fact.text[:80]}"


def _ties_a_constant(fact: Fact, step: Step) -> bool:
    """After x^2 + y^2 = 1, the y in a derivative or a limit in x is a function of x."""
    is_equation = [part.text for part in fact.nodes if part.kind == "relation"] == ["eq"]
    if not (is_equation and fact.is_supposed) or fact.defines or fact.grade == Grade.POSSIBLE:
        return False
    left = symbols_in(sides_of(fact.nodes)[0])
    tied = (left if len(left) == 1 else set()) if r"\partial" in step.text else fact.symbols
    return any(
        part.args[1].value in fact.symbols - fact.general
        and any(
            leaf.value in tied for leaf in part.args[0].free - called_names(part) - {part.args[1]}
        )
        for part in step.readings[0].walk()
        if part.op in ("derivative", "limit")
    )


def _changes_in_a_sum(fact: Fact, claim: Term) -> bool:
    """As the d of "let d be the degree of i", in a sum over i."""
    told = ties_in([fact]) | {(s, index) for s in fact.subjects for index in fact.depends_on}
    ties = {
        (var(name), var(index)) for name, index in told if index in INDICES and name in claim.names
    }
    return bool(ties) and any(
        (leaf, part.args[1]) in ties
        for part in claim.walk()
        if part.op in ("sum", "product")
        for leaf in _numbers(part.args[0])
    )


def _numbers(term: Term) -> dict[Term, str]:
    """The symbols and entries that its arithmetic has as numbers, with their families."""
    if term.sort in (VECTOR, MATRIX) or term in called_names(term):
        return {}
    if term.op == "index" and term.args[1].value in ("i", "j", "k"):  # an entry of any x_t
        return {}
    if term.op in ("var", "index"):
        return {term: family_of_name(str(entry(term)[0].value), term.op == "index")}
    is_arithmetic = term.op in ("add", "neg", "mul", "div", "pow", "exp")
    parts = term.args if is_arithmetic else ()
    return {leaf: name for part in parts for leaf, name in _numbers(part).items()}


def _complex(facts: Sequence[Fact]) -> dict[str, Fact]:
    found: dict[str, Fact] = {}
    is_counter = any("i" in fact.subjects for fact in facts)
    for fact in facts:
        is_complex = bool(fact.subjects and _COMPLEX.search(fact.text))
        if value := _value(fact):
            parts = set(map(family, fact.symbols - fact.subjects - fact.general))
            is_complex = not parts.isdisjoint(found) or (not is_counter and _has_a_unit(fact))
            is_complex &= not _MADE_REAL.fullmatch(tex(value))
        if is_complex:
            found |= dict.fromkeys(map(family, fact.subjects), fact)
    return found


def _has_a_unit(definition: Fact) -> bool:
    """As a + ib and e^{it}, where i is no index and no argument."""
    nodes = definition.nodes
    is_index = any("i" in letters(part.sub or ()) for part in walk(nodes))
    if is_index or "i" in letters(sides_of(nodes)[0]) or "i" not in definition.symbols:
        return False
    is_phase = re.search(r"e\^|\\exp", definition.text)
    return bool(is_phase) or any(
        sign.is_sign("+", "-") and a.kind == b.kind == "letter" and "i" in (a.text, b.text)
        for run in runs(_value(definition))
        for sign, a, b in zip(run, run[1:], run[2:], strict=False)
    )


def _value(fact: Fact) -> Nodes:
    return sides_of(fact.nodes)[1] if fact.defines and fact.nodes else ()


def _arrays(
    facts: Sequence[Fact], reader: FactReader, setting: Setting
) -> dict[tuple[str, Sort], Fact]:
    """The vectors and matrices that are so by a definition, or by the set that they lie in."""
    found: dict[tuple[str, Sort], Fact] = {}
    groups = {
        s for fact in facts if re.search(r": an? (\S+ )?group$", fact.text) for s in fact.subjects
    }
    for fact in facts:
        names = set(map(family, fact.subjects))
        if not (value := _value(fact)):
            is_told = _OF_MATRICES.search(fact.text) and not _IS_NUMERIC.search(fact.text)
            if not fact.steps and (is_told or fact.member_of in groups):
                found |= {
                    (name, MATRIX): fact
                    for name in names
                    if name[0].isupper() or r"\in" in fact.text
                }
            continue
        is_matrix = _A_MATRIX.search(tex(value)) and not _MAKES_A_NUMBER.search(tex(value))
        sort = MATRIX if is_matrix else _sort(value, reader, setting)
        if sort is MATRIX:  # the E of B = A + E is one too
            names |= {name for name in map(family, fact.symbols) if _is_a_term(name, value)}
            setting = replace(setting, matrices={*setting.matrices, *names})
        elif sort is VECTOR:
            setting = replace(setting, vectors={*setting.vectors, *names})
        found |= {(name, own): fact for name in names for own in (VECTOR, MATRIX) if own is sort}
    return found


def _is_a_term(name: str, value: Nodes) -> bool:
    return name in re.split("[-+]", tex(value))


def _sort(value: Nodes, reader: FactReader, setting: Setting) -> Sort | None:
    with suppress(InputError, ValueError, RecursionError):
        return reader.one(value, setting).sort
    return None
