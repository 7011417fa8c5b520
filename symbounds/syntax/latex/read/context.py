"""What is known about the letters of a formula, and what reading it finds out."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from symbounds.kernel.terms import Term, node, var
from symbounds.syntax.latex.read.choices import Choices
from symbounds.syntax.latex.read.nodes import Node, Nodes, Unread, describe, letters, tex, walk

BOLD = re.compile(r"(?!(?:E|P)(?:bold|bm)$).+(bold|bm|vec)(hat|bar|tilde|acute|grave)*")
WEIGHTS = "masses of "  # before the name of a measure, in that of its weights
INTERVAL = "an interval"
_DECORATIONS = re.compile("(?<=.)(hat|bar|tilde|check|dot|acute|grave|vec|bold|bm)+$")


@dataclass(frozen=True)
class Setting:
    """The collections hold letters without their subscripts."""

    opaque: bool = False  # whether a part that we cannot look inside may stand as a symbol
    numbers: Collection[str] = ()
    random: Collection[str] = ()
    functions: Collection[str] = ()
    applied: Collection[str] = ()  # those of them that this section applies to a letter
    factors: Collection[str] = ()  # multiplied somewhere and applied nowhere; x_ as below
    coefficients: Collection[str] = ()  # the same of single symbols, by their ``pattern_of``
    appliers: Collection[str] = ()  # words and curly capitals that always have a bracket
    nouns: Collection[str] = ()  # Wealth_, Sigma_ or f', where that is no operator or derivative
    vectors: Collection[str] = ()  # x is the bare letter, and x_ the letter with any subscript
    matrices: Collection[str] = ()  # likewise
    mentioned: Collection[str] = ()  # of the numbers, those that are only known to be no functions
    scalars: Collection[str] = ()  # likewise: no vectors, though they may be functions
    section: int = 0
    has_named_norms: bool = False  # a norm is an unspecified function, such as norm_2
    euclidean: bool | None = None  # whether a norm with no subscript is, if the text says
    own_norms: Collection[str] = ()  # the subscripts to which it gives another sense than ours
    # Phi, psi, KL and H, where the text names those functions; sigma and y, where they are
    # signs; e, where it is an edge; E, where a plain one is the mean; Ebb, where that is
    special: Collection[str] = ()
    sets: Collection[str] = ()
    limits: Mapping[str, str] = field(default_factory=dict)  # n, if each sum over i is from 1 to n
    successors: Collection[str] = ()  # x^+ is given a value, and so is no positive part
    iterates: Collection[str] = ()  # their superscript counts, as in x^{k+1}; x_ as below
    rounds: Collection[str] = ()  # the t of f^t(x), which is no power in x_i^t either
    numbered: Collection[str] = ()  # e, where e^{(k)} shows that it is no exponential
    binary_logs: bool = False  # the text speaks of logarithms to base 2
    variables: Collection[str] = ()  # e and pi, where the author has taken them for variables

    def counts_above(self, letter: Node) -> bool:
        above = letters(letter.sup or ()) if letter.sub else set()
        is_labelled = letter.text + "_" in self.iterates or above <= {*self.rounds}
        return letter.text in self.iterates or (bool(above) and is_labelled)

    @property
    def may_have_matrices(self) -> bool:
        return self.opaque or bool(self.matrices)


def is_length(note: Term) -> bool:
    """Whether it gives the norm of a vector that is listed by its entries."""
    return note.op == "eq" and note.args[0].op == "vector_norm"


def _fits(length: Term, parts: set[Term]) -> bool:
    """Whether a norm is wanted, and the step has the same sorts for its names."""
    others = {p.value for p in parts if p.op == "var" and p not in length.free}
    return length.names.isdisjoint(others) and any(p.op == "vector_norm" for p in parts)


@dataclass
class Findings:
    spellings: dict[str, str] = field(default_factory=dict)  # the LaTeX of each name
    opaque: dict[str, frozenset[str]] = field(default_factory=dict)  # with the letters in each
    facts: dict[Term, set[Term]] = field(default_factory=dict)  # true of a part by its kind
    finite: dict[Term, str] = field(default_factory=dict)  # the ranges that we take as finite
    numberings: set[Term] = field(default_factory=set)  # facts that hold only of subscripts
    events: set[str] = field(default_factory=set)
    owners: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the symbol behind each name
    remarks: dict[Term, set[str]] = field(default_factory=dict)  # what a reading takes for granted
    hedges: dict[Term, set[str]] = field(default_factory=dict)  # why its failure may be no error
    gradients: dict[Term, Term] = field(default_factory=dict)  # see linear.note_gradient
    # As last inferred, with the section.
    shapes: dict[tuple[str, int, int, int], tuple[str, int]] = field(default_factory=dict)
    constants: dict[int, tuple[object, int]] = field(default_factory=dict)  # numbered, by identity

    def known_of(self, name: str, terms: Collection[Term]) -> list[Term]:
        """The facts that go with an opaque name, but for those on a supremum that is not here."""
        facts = self.facts.get(var(name), ())
        here = set(Term("tuple", terms).walk()) if facts else set()
        is_absent = (any(p.op in ("sup", "inf") and p not in here for p in f.walk()) for f in facts)
        found = (f for f, absent in zip(facts, is_absent, strict=True) if not absent)
        found = (f for f in found if not is_length(f) or _fits(f, here))
        if not any(part.op == "index" and name in part.args[1].names for part in here):
            found = (f for f in found if f not in self.numberings)
        return sorted(found, key=str)

    def granted(self, reading: Term) -> list[str]:
        """Phrases that complete "This takes ..."."""
        return sorted({text for part in reading.walk() for text in self.remarks.get(part, ())})

    def doubted(self, reading: Term) -> list[str]:
        return sorted({text for part in reading.walk() for text in self.hedges.get(part, ())})

    def note(self, symbol: Term, formula: Term) -> None:
        self.facts.setdefault(symbol, set()).add(formula)


def pattern_of(symbol: str) -> str:
    """One spelling for w_{t,i} and w_{s,j}, and another for w_1."""
    letter, _, below = re.sub(r"[\\{} ]", "", symbol).partition("_")
    return letter + "_" + re.sub(r"(?<![a-z])([ijkst]|tau|ell)(?![a-z])([-+]\d)?", "#", below)


def is_opaque(name: str) -> bool:
    return name.startswith('"')


def is_size(name: str) -> bool:
    """Whether it stands for the number of members of an opaque set."""
    return name.startswith('"|')


def is_a_stand_in(name: str) -> bool:
    """Whether it is a weight of the sum that stands for an integral."""
    return name.startswith(f'"{WEIGHTS}')


def is_of_an_interval(name: str) -> bool:
    """The points and weights of an integral from a to b are fixed numbers."""
    return name.endswith(f' of {INTERVAL}"')


def plain_letter(text: str) -> str:
    """The letter under its accents and its font."""
    return text if text in ("hbar", "dot") else _DECORATIONS.sub("", text)


def _may_join_terms(part: Node) -> bool:
    """An opaque term must be one operand, so it cannot swallow what may be a sum or a relation."""
    return part.kind in ("unknown", "text", "logic", "relation") or part.is_sign(r"\pm", r"\mp")


def called(head: Term, arguments: Sequence[Term]) -> Term:
    """A head that is already a function of some indices takes the arguments after them."""
    return Term("call", (*(head.args if head.op == "call" else (head,)), *arguments))


class Context:
    def __init__(self, setting: Setting, choices: Choices, findings: Findings) -> None:
        self.setting, self.choices, self.findings = setting, choices, findings
        self.bound: dict[str, Term] = {}
        self.whole: Nodes = ()  # all of the formula
        self.points: list[str] = []  # how the variables of the integrals around it are spelled
        self.labels: set[Term] = set()  # members of sets that serve as subscripts
        self.pairs: dict[str, str] = {}  # how the members of each set of pairs were first spelled
        self.varying: dict[str, str] = {}  # letters that change with a counter, which is bound
        self.done: dict[tuple[int, tuple[str, ...]], tuple[Node, Term]] = {}
        self.factors: dict[str, bool] = {}  # see used_as_numbers
        self.doubled: Collection[str] = ()  # expect or prob, if it has them in several fonts
        self.measure: Nodes | None = None  # the subscript that every E and P here has
        self.has_plain_mean = self.has_other_norms = False
        self.has_ones = False  # see shows_ones
        self.has_total_means = False  # see are_total
        self.loose: Collection[str] = ()  # see loose_letters
        self.unbound: set[str] = set()  # the letters that nothing here binds
        self.explicit: dict[str, list[Node]] = {}  # see explicit_ranges
        self.counted: Collection[str] = ()  # see counted_sets
        self.prefixes: Collection[str] = ()  # see used_as_prefixes
        self.in_forms: Collection[str] = ()  # see in_forms
        # What this reading has met so far.
        self.letters: dict[str, tuple[str, bool]] = {}  # of a name, and if a subscript is in it
        self.dotted: set[tuple[Term, Term]] = set()  # the factors on both sides of a dot
        self.notes: list[tuple[Term, Term]] = []  # facts for the findings, still without sorts
        self.remarks: set[str] = set()
        self.hedges: set[str] = set()

    def choose(self, doubt: str, options: int = 2) -> int:
        return self.choices.choose(doubt, options)

    @contextmanager
    def binding(self, letter: str, value: Term) -> Iterator[None]:
        outer = self.bound
        self.bound = outer | {letter: value}
        try:
            yield
        finally:
            self.bound = outer

    @contextmanager
    def varied(self, names: Collection[str], counter: Term) -> Iterator[None]:
        outer = self.varying
        self.varying = outer | dict.fromkeys(names, counter.value)
        try:
            with self.binding(counter.value, counter):
                yield
        finally:
            self.varying = outer

    def is_array(self, letter: Node) -> bool:
        """Whether its font or the setting shows a vector or a matrix."""
        key = letter.text + "_" * bool(letter.sub and self.setting.opaque)
        is_said = key in self.setting.vectors or key in self.setting.matrices
        return letter.kind == "letter" and (is_said or bool(BOLD.fullmatch(letter.text)))

    def symbol(self, text: str, mentions: Collection[str] = ()) -> Term:
        """A variable named by a piece of LaTeX. The quotes keep it apart from every other."""
        self.findings.opaque[f'"{text}"'] = frozenset(mentions)
        return var(f'"{text}"')

    def rest_of_term(self, nodes: Nodes, at: int) -> tuple[Term, int]:
        """An operator of unknown reach, with all that follows it in its product."""
        is_divisor = any(part.is_sign("/") for part in nodes[:at])
        if is_divisor and any(part.is_sign("*", "/") for part in nodes[at:]):
            raise Unread(f"it is unclear where a denominator ends in {tex(nodes)}")
        return self.opaque(nodes[at:]), len(nodes)

    def unspecified(self, name: Nodes, arguments: Sequence[Term]) -> Term:
        """The value of a function that we know only by its spelling."""
        return called(self.opaque(name), arguments)

    def hidden_constant(self, sign: str, place: object) -> Term:
        """What an O(.) or a \\lesssim hides. No two of them need hide the same."""
        known = self.findings.constants
        number = known.setdefault(id(place), (place, len(known) + 1))[1]
        self.hedges.add(f"{sign} hides a quantity that is not given")
        symbol = self.symbol(f"{sign} no. {number}")
        return called(symbol, list(self.bound.values())) if self.bound else symbol

    def opaque(self, nodes: Nodes, *, nonnegative: bool = False) -> Term:
        """A number that we know only by its spelling, and by the indices that it may depend on."""
        if not self.setting.opaque:
            raise Unread(f"{tex(nodes)} is not among the terms that can be checked")
        if stray := next(filter(_may_join_terms, nodes), None):
            raise Unread(describe(stray))
        mentioned = letters(nodes)
        hidden = any(part.kind in ("unknown", "text") for part in walk(nodes))
        counters = {self.varying.get(name) for name in mentioned}
        indices = [name for name in self.bound if hidden or name in mentioned or name in counters]
        slots = {name: f"#{k}" for k, name in enumerate(indices, start=1)}
        term = self.symbol(tex(nodes, slots) + "".join(indices if hidden else ()), mentioned)
        if indices:
            term = Term("call", (term, *(self.bound[name] for name in indices)))
            return node("abs", term) if nonnegative else term
        if nonnegative:
            self.findings.note(term, node("ge", term, 0))
        return term
