r"""Which sequences the subscript of a step's means draws, and which letters it holds fixed."""

import re
from typing import NamedTuple

from symbounds.drafts.context.facts import Fact
from symbounds.drafts.reading.step import Step
from symbounds.kernel.binding import called_names
from symbounds.kernel.terms import AVERAGES, Term
from symbounds.syntax.latex.read.bound import bound_letters, explicit_ranges
from symbounds.syntax.latex.read.context import Findings, is_opaque
from symbounds.syntax.latex.read.names import marks
from symbounds.syntax.latex.read.nodes import Nodes, letters, tex, walk
from symbounds.syntax.latex.read.total_means import SIGNS, drawn_and_law, is_mean, label, variables

_SIGN_LETTERS = ("sigma", "epsilon", "varepsilon", "xi", "tau")
_DATA = re.compile(r"([xyz])(prime)?(At)?")
_A_LAW = re.compile(r"\\sim|\\in|\\[lg]e|[<>]|gauss|normal|unif|bern|varia|depend|permut", re.I)
_BINDS = re.compile(r"\\mapsto|\\mathbb\{E\}")  # where a drawn letter is a dummy
_FAIR = re.compile(r"rademacher|uniform|fair|independent|i\.?i\.?d|ghost|cop(y|ies)|fresh", re.I)
_CONSTANT = re.compile(r"c|B(prime)?(_\w+)?")
_NO_SAMPLE = re.compile(r"markov|chain|perturb|\bdepend|replacement|martingale|advers|correl", re.I)
_FITTED = re.compile(
    r"attain|achiev|m[ai][xn]imi|optim|output|return|\berm\b|\bdepend|learn|trained|\bfit|\bbest"
    r"|closest|select|the signs",
    re.I,
)
_CHOSEN = re.compile(r"hat|star|tilde|\^\*")  # such a symbol may depend on all that is drawn


class Drawn(NamedTuple):
    signs: Term | None = None
    samples: tuple[Term, ...] = ()  # the sequences of data that are averaged over
    copied: tuple[Term, Term] | None = None  # a sample and its ghost
    is_known: bool = False  # it draws signs or a ghost, and nothing but sequences of data beside


def sequences_in(term: Term, letter: str) -> set[Term]:
    """The x of x_i and of x^{(i)}."""
    heads = (part.args[0] for part in term.walk() if part.op == "index")
    return {head for head in heads if head.value in (letter, letter + "At")}


def drawn_in(step: Step) -> Drawn:
    if not step.has_measure:
        return Drawn()
    claim = step.readings[0]
    scripts = [part.sub for part in walk(step.nodes) if is_mean(part) and part.sub]
    if not all(_is_whole(drawn_and_law(script)[0], step.nodes) for script in scripts):
        return Drawn()
    laws: dict[str, set[str]] = {}
    for script in scripts:
        drawn, law = drawn_and_law(script)
        law = law or "signs" * bool(SIGNS.fullmatch(tex(script)))
        for part in walk(drawn):
            if part.kind == "letter" and part.text not in "ijn":
                laws.setdefault(part.text + marks(part)[0], set()).add(law)
    signs = [
        head
        for name in _SIGN_LETTERS
        if name in laws and _are_signs(step, name, laws[name] - {""})
        for head in sequences_in(claim, name)
        if not (head.declared or _stands_alone(head, claim))
    ]
    data = {n: head for n in sorted(laws) if _DATA.fullmatch(n) for head in sequences_in(claim, n)}
    ghosts = [name for name in data if name.endswith("prime")]
    pairs = [(data[n[0]], data[n]) for n in ghosts if n[0] in data and laws[n[0]] == laws[n]]
    said = (f.text for f in step.facts if any(s[0] in data for s in f.subjects) and not f.steps)
    pairs = [] if any(map(_NO_SAMPLE.search, said)) else pairs
    pairs = (
        [] if any(_is_described(f, f"{n[0]}^prime") for f in step.facts for n in ghosts) else pairs
    )
    is_known = bool(signs or ghosts) and sum(not _DATA.fullmatch(n) for n in laws) == len(signs)
    is_known &= len(scripts) == sum(map(is_mean, walk(step.nodes)))
    return Drawn(
        signs[0] if len(signs) == 1 else None,
        tuple(data.values()),
        pairs[0] if len(pairs) == 1 and len(data) == 2 else None,
        is_known,
    )


def _is_whole(drawn: Nodes, formula: Nodes) -> bool:
    r"""Whether it draws all the entries that the formula has, as \sigma_n does not."""
    ends = {tex(total.sup or ()) for sums in explicit_ranges(formula).values() for total in sums}
    listed = [part for part in variables(drawn) if part.kind == "letter"]
    for name in {part.text for part in listed}:
        labels = [tex(label(part)) for part in listed if part.text == name]
        used = {tex(label(part)) for part in walk(formula) if part.text == name}
        if any(part.is_sign(r"\dots") for part in walk(drawn)):
            is_whole = labels[0] == "1" and ends <= {labels[-1]} and labels[-1].isalpha()
        else:
            is_whole = {*labels} <= {"", *bound_letters(formula)} - {"n"}
        if not (is_whole or used <= {*labels}):
            return False
    return True


def _stands_alone(sequence: Term, claim: Term) -> bool:
    operands = (x for part in claim.walk() if part.op != "index" for x in part.args)
    return any(x.value == sequence.value for x in operands)


def _is_described(fact: Fact, symbol: str) -> bool:
    """In words that are not those of a fair draw."""
    words = fact.text.partition(": ")[2]
    return symbol in fact.subjects and bool(words) and not (fact.nodes or _FAIR.search(words))


def _are_signs(step: Step, letter: str, laws: set[str]) -> bool:
    """By the subscript or by the text; or a sigma, in a draft that speaks of Rademacher."""
    own = [f for f in step.facts if not (f.steps or f.subjects.isdisjoint({letter, letter + "_"}))]
    own = [f for f in own if not (f.is_distant and f.defines)]
    said = [f.text for f in own]
    agreeing = [text for text in said if "rademacher" in text.lower() or SIGNS.fullmatch(text)]
    is_other = any(f.defines or _A_LAW.search(f.text) for f in own if f.text not in agreeing)
    is_other |= any(_is_described(f, symbol) for f in own for symbol in f.subjects)
    is_shown = bool(laws or agreeing) or letter in step.scope.setting.special
    return is_shown and laws <= {"signs"} and not is_other


def held_in(step: Step, terms: list[Term], findings: Findings) -> frozenset[str]:
    """The names that its means leave alone: the class, constants, and data that are not drawn.

    ``terms`` are the step and what is said of it.
    """
    drawn = drawn_in(step)
    if not drawn.is_known:
        return frozenset()
    scripts = (drawn_and_law(part.sub or ())[0] for part in walk(step.nodes) if is_mean(part))
    varying = letters(part for script in scripts for part in script) - set("ijn")
    random = {head.value for head in (drawn.signs, *drawn.samples) if head}
    for said in step.facts:  # as v in v = \sum_i \sigma_i x_i
        is_computed = said.defines and not said.letters.isdisjoint(varying)
        is_fitted = not said.nodes and _FITTED.search(said.text)  # as the f that attains a supremum
        if (is_computed and not _BINDS.search(said.text)) or is_fitted:
            varying |= {subject.partition("^")[0].rstrip("_") for subject in said.subjects}

    def is_held(leaf: Term, functions: set[Term]) -> bool:
        name = str(leaf.value)
        if name in random or _CHOSEN.search(name) or not varying.isdisjoint(name.split("_")[1:]):
            return False
        if is_opaque(name):
            return varying.isdisjoint(findings.opaque.get(name, ())) and " no. " not in name
        if data := _DATA.fullmatch(name):
            return data[1] not in varying or f"{data[1]}prime{data[3] or ''}" in random
        return name not in varying and (leaf in functions or bool(_CONSTANT.fullmatch(name)))

    held = frozenset(x.value for t in terms for x in t.free if is_held(x, {*called_names(t)}))
    means = (part for reading in step.readings for part in reading.walk() if part.op in AVERAGES)
    return frozenset() if any(mean.names <= held for mean in means) else held
