"""All that a worker is told of one step."""

from dataclasses import dataclass
from typing import NamedTuple

from symbounds.drafts.context.chance import NO_CHANCE, Chance
from symbounds.drafts.context.densities import Law
from symbounds.drafts.context.facts import Grade
from symbounds.drafts.english.described import Ties
from symbounds.drafts.linear.conventions import NO_CONVENTIONS, Conventions
from symbounds.kernel.terms import Term

_NEAR = 10  # lines


class Premise(NamedTuple):
    """A fact of the text as a formula. It holds where its guards do."""

    source: int  # its place among the step's facts
    term: Term
    grade: Grade
    guards: tuple[Term, ...] = ()
    general: frozenset[str] = frozenset()  # names that may be given any value
    indices: frozenset[str] = frozenset()  # names that may be summed over
    domains: tuple[tuple[str, str], ...] = ()  # general names, each with the set that it is in
    defines: bool = False
    is_earlier: bool = False  # a display or a lemma
    is_distant: bool = False  # a definition of an earlier section
    is_near: bool = False  # it is referred to, or is in the display before the step's
    is_link: bool = False  # it is in the step's own display
    is_implied: bool = False  # its fact does not state it, but has no meaning without it
    is_quotable: bool = False  # it is established, so that a step may merely repeat it
    line: int = 0
    is_generic: bool = False  # the text has singled out none of its subscripts
    is_faded: bool = False  # it is only possible, but nothing speaks against it

    is_recent: bool = False  # the prose of the last few lines states it

    def is_long_before(self, line: int) -> bool:
        """All that the judge may read off a line: the key of a stored step has no more."""
        return line > self.line + _NEAR


@dataclass(frozen=True)
class Question:
    readings: tuple[Term, ...]
    doubt: str  # between the readings
    givens: tuple[Term, ...]  # the display's own conditions
    assumed: tuple[Term, ...]  # by comments
    kinds: tuple[tuple[Term, frozenset[str]], ...]  # likewise
    premises: tuple[Premise, ...]
    random: frozenset[str]  # the names that the text calls so
    introduced: frozenset[str]  # those that it brings in as arbitrary, or gives a range
    unbounded: frozenset[str]  # those that it says are any real number
    members: frozenset[tuple[str, str]]  # names, each with a set that the text puts it in
    hedges: tuple[str, ...]  # why a failure may be no error
    doubts: tuple[str, ...]  # conditions of the text that were not read
    descriptions: tuple[str, ...]  # other things said of its symbols, which need be no conditions
    opaque: tuple[tuple[str, frozenset[str]], ...]  # with the letters in each
    notes: tuple[tuple[str, Term], ...]  # what is true of an opaque term by its kind
    finite: tuple[tuple[Term, str], ...]  # the ranges that we take as finite
    spellings: tuple[tuple[str, str], ...]
    averaged: frozenset[str]  # the letters in the subscript of its E and P
    remarks: tuple[str, ...]  # what its reading takes for granted
    has_root: bool
    may_define: bool
    is_link: bool  # of a chain of several
    follows: bool  # the text draws it from an earlier display
    is_strange: bool = False  # one of the descriptions has words that we do not know
    doubted: tuple[tuple[str, frozenset[str]], ...] = ()  # with the step's symbols that each is of
    chance: Chance = NO_CHANCE
    not_real: str = ""  # why its letters may not obey the laws of real numbers
    laws: tuple[Law, ...] = ()
    fixed: frozenset[str] = frozenset()  # small letters that are not to be guessed random
    held: frozenset[str] = frozenset()  # the names that the subscript of its means leaves fixed
    parameters: tuple[frozenset[str], int] | None = None  # fixed by custom, with that source
    strangers: frozenset[str] = frozenset()  # the names that only its display has
    explained: frozenset[str] = frozenset()  # the bare letters that the text gives a meaning
    seeks_proof: bool = False  # alone: it was tested before, in another context
    takes_all_near: bool = False  # the facts just before it count, however unlike it they look
    dimensions: frozenset[str] = frozenset()  # the d of each R^d in the text
    ties: Ties = frozenset()  # by the words that describe a name
    conventions: Conventions = NO_CONVENTIONS
    overruled: frozenset[int] = frozenset()  # the conventions that the text speaks against
    events: frozenset[int] = frozenset()  # the sources said after "if", or as a case
    reasons: frozenset[int] = frozenset()  # those that are only asserted in passing
    neighbours: tuple[Term | None, Term | None] = (None, None)  # the links before and after it
