"""What the text says of a step's symbols that no premise holds. It may excuse a failure."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from symbounds.drafts.context.bearing import plain_letters
from symbounds.drafts.context.facts import Fact, Grade, symbols_in
from symbounds.drafts.context.formulas import INDICES
from symbounds.drafts.english.described import name_of
from symbounds.drafts.reading.step import Step
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read.context import is_opaque

_RECENT = 6  # lines
# These single an index out, make all terms alike, or leave an index or a sum unwritten.
_OF_AN_INDEX = re.compile(
    r"\b(?<!at )(best|worst|most|least|(large|small|heavi|high|low|great)est|final|some"
    r"|there (is|exists)|at least one|agree|equal to their|identical|the same|(is|are) constant"
    r"|convention|implied|suppress\w*|omit\w*|repeated ind\w+)\b"
)
_IS_CHOSEN = re.compile(
    r"small|large|suitabl|appropriat|universal|absolute|numerical|constant|chosen|tun(ed|ing)"
    r"|number|size|count|index|time|rate|level|probabilit"  # these have a range of their own
)
_EULERS_INTEGRAL = re.compile(r"\\Gamma\((\w)\):?=\\int_0\^\{\+?\\infty\}.*(\w)\^\{\1-1\}")
_OVER_A_SPACE = re.compile(r"[^=]+=\\\{\w_\{?(\\?\w+)\}?(:|\\mid)\1\\in\\mathbb\{R\}\^\w\\\}")
_OF_ENTRIES = re.compile(
    r" (agree|differ|coincide|neighbou?r|adjacent|sums? to|probabilit|distribution|simplex|sorted"
    r"|mixed strateg|transition|stochastic matri)"
)


class Unused:
    def __init__(self, step: Step, symbols: set[str]) -> None:
        self.step, self.symbols = step, symbols
        self.doubts: list[str] = []
        self.doubted: dict[str, frozenset[str]] = {}
        self.descriptions: list[str] = []
        self.is_strange = False

    def note(self, said: Fact) -> None:
        """A fact that we cannot use may be just what the step rests on."""
        if _EULERS_INTEGRAL.match(said.text):  # it is read as the Gamma function anyway
            return
        if _OVER_A_SPACE.fullmatch(said.text):  # it leaves its parameter free
            return
        own = said.subjects if said.defines else said.symbols
        symbols = set(symbols_in(self.step.nodes) if said.is_distant else self.symbols)
        if said.is_strange or _OF_ENTRIES.search(said.text):  # what it says of x bears on x_i
            symbols |= {symbol.replace("_", "") for symbol in symbols}
        if symbols.isdisjoint(own - said.general - INDICES or own):
            return
        if said.steps and not said.defines and not is_just_before(said, self.step):
            return
        if self.only_names(said):
            return
        is_vague = said.is_vague or said.is_distant or (bool(said.steps) and not said.defines)
        self.is_strange |= said.is_strange and not said.is_distant
        (self.descriptions if is_vague else self.doubts).append(doubt := self.quoted(said))
        self.doubted[doubt] = self.doubted.get(doubt, frozenset()) | (said.symbols & self.symbols)

    def note_untied_letters(self, said: Fact, names: set[str]) -> None:
        """It is about x_i, say, where the step has x."""
        own = frozenset(s for s in symbols_in(self.step.nodes) if name_of(s) in names)
        self.note(replace(said, symbols=own, general=frozenset(), is_vague=False, defines=False))

    def quoted(self, said: Fact) -> str:
        is_here = said.place.file == self.step.sign.file
        elsewhere = "" if is_here else f" of {PurePath(said.place.file).name}"
        return f"line {said.place.line}{elsewhere} says {said.text[:80]}"

    def only_names(self, said: Fact) -> bool:
        """As "let b > 1 be the ratio of the scales": the range is all that is meant of b."""
        if not said.is_vague or said.is_strange or said.steps or _IS_CHOSEN.search(said.text):
            return False
        ranges = (f for f in self.step.facts if f.is_restriction and f.symbols == f.subjects)
        own = (f for f in ranges if f.place.line == said.place.line and f.grade < Grade.POSSIBLE)
        has_a_formula = "\\" in said.text.partition(":")[2]
        return not has_a_formula and any(said.symbols == f.symbols for f in own)

    def note_unexplained(self, supposed: Iterable[Term]) -> None:
        """After "let p be such that" and a display, if no formula that we can meet has p."""
        known = {
            name for term in supposed if not any(map(is_opaque, term.names)) for name in term.names
        }
        for said in (f for f in self.step.facts if f.text.endswith(": such that")):
            if known.isdisjoint(said.letters) and not said.is_distant:
                self.note(replace(said, is_vague=False, symbols=said.subjects))

    def note_untied(self) -> None:
        """Nobody assumes a_i = 0 just before a display for nothing: a_i bears on it somehow."""
        step = self.step
        for said in step.facts:
            is_just_said = (
                said.place.file == step.sign.file and 0 <= step.lines[0] - said.place.line < 3
            )
            if not (is_just_said and said.is_passing and said.nodes) or said.steps:
                continue
            own = said.letters - INDICES
            ties = (f for f in step.facts if f is not said and own & f.letters and f.nodes)
            if own and own.isdisjoint(plain_letters(self.symbols)) and not any(ties):
                self.descriptions.append(self.quoted(said))


def explained_in(step: Step) -> frozenset[str]:
    """Its bare letters that the text gives a meaning. A range for an index gives it none."""
    if _OF_AN_INDEX.search(". ".join(step.prose.split(". ")[-2:])):
        return symbols_in(step.nodes)
    known = step.general.union(*(given.names for given in step.givens))
    for said in step.facts:
        if not (said.quantifies or said.is_distant) and (said.defines or not said.steps):
            is_singled_out = said.defines or said.is_particular or said.is_vague
            own = (said.symbols - INDICES) | (said.subjects if is_singled_out else set())
            known |= own - said.general
    return frozenset(known & symbols_in(step.nodes))


def is_recent(said: Fact, step: Step) -> bool:
    is_above = said.place.file == step.sign.file and 0 <= step.lines[0] - said.place.line <= _RECENT
    return is_above and not any(said.steps)


def is_just_before(said: Fact, step: Step) -> bool:
    return any(isinstance(s, Step) and 0 <= step.display - s.display <= 1 for s in said.steps)
