"""What holds at a place in a draft: the declarations of its comments, and its definitions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf

from symbounds.drafts.context import standing
from symbounds.drafts.context.facts import Fact, Grade, Reach, key
from symbounds.drafts.context.formulas import sorted_as
from symbounds.drafts.english.qualities import RANDOM
from symbounds.drafts.reading import comments
from symbounds.drafts.reading.scan import PROOF, Comment, Mark
from symbounds.drafts.reading.symbols import Kind, declared
from symbounds.errors import InputError
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read.context import Findings, Setting
from symbounds.syntax.latex.read.names import entry, families
from symbounds.syntax.latex.read.nodes import letters, walk

_MAX_RESULTS = 20
_ORDERS = ("le", "lt", "ge", "gt")
_THEOREMS = re.compile(r"theorem|thm|lem|prop|cor|claim|fact|conj|restatable|satz", re.I)
_ASIDES = re.compile(r"remark|rmk|^rem$|example|^ex$|note|defin|^def|assum|hypoth|condition", re.I)
_EXAMPLES = re.compile("exa|^ex$|exer|problem|question|remark|rmk|^rem$", re.I)
_ASSUMPTIONS = re.compile("assum|^asm|hypoth", re.I)
_SETS_UP = re.compile(
    r"set.?up|setting|preliminar|assumption|notation|background|definition|model", re.I
)
_OF_A_KIND = r"of\W*(?:(?:the|our) (?:\w+ )?)?(th|le|pr|co)(?:eorem|mma|oposition|rollary)"
LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum", "inparaenum")
_TRANSPARENT = ("subequations", "center", "document", "minipage", "small")
_GIVENS = re.compile(r"defin|^defn?$|assum|^asm|hypoth|condition|notation|algorithm", re.I)


@dataclass(frozen=True, eq=False)
class Scope:
    base: Setting
    assumptions: tuple[Term, ...] = ()
    kinds: Mapping[Term, frozenset[str]] = field(default_factory=dict)  # real, integer, random
    facts: standing.Facts = ()  # what the text says
    sorts: Mapping[str, Kind] = field(default_factory=dict)  # likewise
    written: dict[Term, Comment] = field(default_factory=dict)  # each assumption's; scopes share it

    @property
    def declared(self) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        """All that decides whether the assumptions can be met."""
        return self.assumptions, tuple(self.of_kind("integer"))

    def of_kind(self, kind: str) -> list[Term]:
        return [symbol for symbol, kinds in self.kinds.items() if kind in kinds]

    @cached_property
    def setting(self) -> Setting:
        stems = {stem for stem, _ in families([*self.assumptions, *self.kinds])}
        random = {entry(symbol)[0].value for symbol in self.of_kind("random")}
        # The reader asks by letter, before it has seen primes, stars and word subscripts.
        bare = set(map(_letter, stems))
        random |= {letter for f in self.facts if f.quality == RANDOM for letter in f.letters}
        base = declared(self.base, self.sorts)
        maps = {key for key, kind in self.sorts.items() if kind == Kind.FUNCTION}  # real-valued
        compared = (t for t in self.assumptions if t.op in _ORDERS or t.value == "integer")
        sure = {_letter(name) for term in (*self.kinds, *compared) for name in _outside(term)}
        return replace(
            base,
            mentioned=bare - sure - {*base.numbers},
            numbers=frozenset({*stems, *bare, *base.numbers} - maps),
            random=frozenset(random),
            variables={*self.base.variables, *(s.value for s in self.kinds if s.op == "var")},
        )

    def declaring(self, comment: Comment, findings: Findings) -> "Scope":
        try:
            if comment.kind == "assume":
                scope = replace(self, kinds={**comments.constants(comment), **self.kinds})
                stated = comments.assumptions(comment, scope.setting, findings)
                self.written.update(dict.fromkeys(stated, comment))
                return replace(scope, assumptions=(*dict.fromkeys([*self.assumptions, *stated]),))
            symbols = comments.symbols(comment, findings)
        except InputError as error:
            place = comment.token.place
            raise InputError(f"{place}: cannot use '% symbounds {comment.kind}': {error}") from None
        kinds = {s: self.kinds.get(s, frozenset()) | {comment.kind} for s in symbols}
        return replace(self, kinds={**self.kinds, **kinds})

    def sorted_for(self, claim: Term, findings: Findings) -> "Scope":
        """Ax = b does not show its vectors. So a comment is read again, if a step shows them."""
        arrays = {leaf.value for leaf in claim.free if leaf.declared}
        setting, stated = sorted_as(self.setting, claim), list[Term]()
        for term in self.assumptions:
            own = [term]
            if any(leaf.value in arrays and not leaf.declared for leaf in term.free):
                with suppress(InputError):
                    own = comments.assumptions(self.written[term], setting, findings)
            stated += own
        again = tuple(dict.fromkeys(stated))
        return self if again == self.assumptions else replace(self, assumptions=again)

    def knowing(self, facts: Iterable[Fact]) -> "Scope":
        return replace(self, facts=standing.with_facts(self.facts, facts))

    def defining(self, definition: Fact) -> "Scope":
        return replace(self, facts=standing.redefined(self.facts, definition)).knowing([definition])

    def sorting(self, sorts: Mapping[str, Kind]) -> "Scope":
        return replace(self, sorts={**self.sorts, **sorts}) if sorts else self


@dataclass(eq=False)
class Theorem:
    before: Scope
    after: Scope
    claims: list[Fact]


class Scopes:
    """The scope as environments open and close. A theorem's reaches into its proof."""

    def __init__(self, settings: Iterator[Setting]) -> None:
        self.settings = settings  # of the sections to come
        self.current = Scope(next(settings))
        self.open: list[tuple[str, Scope, list[str]]] = []  # name, the scope before, its labels
        self.titles: dict[str, str] = {}
        self.theorem: Theorem | None = None  # the latest, until its proof begins
        self.kind = ""  # of that theorem, as the start of its word
        self.is_fresh = False  # nothing has begun since it ended
        self.labelled: dict[str, Theorem] = {}
        self.proving: dict[int, Theorem] = {}  # by the depth of its proof
        self.results: list[Fact] = []  # what the theorems claim whose proofs have ended
        self.cited: dict[str, list[Fact]] = {}  # what each label stands for
        self.lists: dict[int, str] = {}  # by depth: plain, assumed or unread
        self.before_digression: set[object] | None = None  # the origins of the facts then

    @property
    def place(self) -> str:
        for name, _, _ in reversed(self.open):
            if PROOF.match(name):
                return "proof"
            if self._is_theorem(name):
                return "statement"
            if _ASSUMPTIONS.search(self.titles.get(name, name)):
                return "assumption"
        return "text"

    @property
    def lemmas(self) -> list[Fact]:
        """The results that a step may use without naming them."""
        titles = (self.titles.get(name, name).lower() for name, _, _ in self.open)
        is_own = self.place == "statement" and not any(t.startswith("cor") for t in titles)
        return list(map(_of_another_run, self.results)) if is_own else self.results

    @property
    def listing(self) -> str:
        kinds = list(self.lists.values())
        return "unread" if "unread" in kinds else "".join(kinds[-1:])

    @property
    def is_supposing(self) -> bool:
        """Whether we are among hypotheses, where a sentence adds to those before it."""
        if self.place != "statement":
            return self.place == "assumption" or self.listing == "assumed"
        before = next(scope for name, scope, _ in reversed(self.open) if self._is_theorem(name))
        outer = {fact.origin for fact in before.facts}
        return not any(f.steps and f.origin not in outer for f in self.current.facts)

    @property
    def hypotheses(self) -> list[object]:
        """The origins of what the theorems being proved suppose."""
        return [fact.origin for theorem in self.proving.values() for fact in theorem.after.facts]

    @property
    def aims(self) -> set[object]:
        return {fact.origin for theorem in self.proving.values() for fact in theorem.claims}

    @property
    def is_given(self) -> bool:
        """Whether we are in a definition or an assumption."""
        return self.listing == "assumed" or any(
            _GIVENS.search(self.titles.get(name, name)) for name, _, _ in self.open
        )

    def _is_theorem(self, name: str) -> bool:
        is_aside = _ASIDES.search(self.titles.get(name, name))
        return bool(name in self.titles or _THEOREMS.search(name)) and not is_aside

    def _pass_heading(self, title: str) -> None:
        """A supposition or a choice ends with its heading, unless that is one such as "Setup"."""
        if (outer := self.before_digression) is not None:
            facts = (
                replace(_outliving(f, 3), is_faded=False)
                if f.origin not in outer and (f.is_passing or f.is_choice)
                else f
                for f in self.current.facts
            )
            self.current = replace(self.current, facts=tuple(facts))
        self.current = replace(self.current, facts=standing.denied(self.current.facts, title))
        origins = {fact.origin for fact in self.current.facts}
        self.before_digression = None if _SETS_UP.search(title) else origins

    def follow(self, mark: Mark) -> None:
        if mark.kind in ("heading", "paragraph"):
            self._pass_heading(mark.name)
        if mark.kind == "theorem":
            self.titles[mark.name] = mark.detail
        elif mark.kind == "section":
            self._new_section()
        elif mark.kind == "heading" and self.place == "text":
            facts = (f if f.reach else f.at_most(Grade.CLAIMED) for f in self.current.facts)
            self.current = replace(self.current, facts=tuple(f for f in facts if f.life == inf))
        elif mark.kind == "item" and self.open and self.listing != "assumed":
            outer = {fact.origin for fact in self.open[-1][1].facts}  # the items may be cases
            facts = (
                f
                if f.origin in outer or not f.is_supposed
                else replace(_outliving(f, 3), is_faded=False)
                for f in self.current.facts
            )
            self.current = replace(self.current, facts=tuple(facts))
        elif mark.kind == "label" and self.open:
            self.open[-1][2].append(mark.name)
        elif mark.kind == "begin":
            if PROOF.match(mark.name) and "ref" in mark.detail and self._is_in_wrapper(mark.name):
                self.current = self.open[-1][1]
            if mark.name in LISTS:
                is_assumed = self.place == "assumption" and mark.detail == "plain"
                self.lists[len(self.open)] = "assumed" if is_assumed else mark.detail
            self.open.append((mark.name, self.current, []))
            self.is_fresh = False
            if PROOF.match(mark.name):
                self._enter_proof(mark.detail)
        elif mark.kind == "proves" and self.open:
            self.current = self.open[-1][1]
            self._enter_proof(mark.detail)
        elif mark.kind == "announces":
            self.theorem, self.kind = self._named(mark.detail), ""
        elif mark.kind == "end" and any(name == mark.name for name, _, _ in self.open):
            while self._close() != mark.name:
                pass

    def _new_section(self) -> None:
        """Letters are often reused, so only notation is kept, and is no longer taken for given."""
        old, self.before_digression = self.current, None
        lasting = [f for f in old.facts if f.defines and f.life == inf and f.reach < Reach.DRAFT]
        notions = [f for f in lasting[:-30] if f.is_notation and not f.steps][-30:]
        kept = tuple(
            replace(_outliving(f, 3), is_distant=f.is_notation) for f in (*notions, *lasting[-30:])
        )
        kept += tuple(f.at_most(Grade.CLAIMED) for f in old.facts if f.reach == Reach.DRAFT)
        base = next(self.settings)
        sorts = {
            key: kind
            for key, kind in old.sorts.items()
            if kind == Kind.FUNCTION or not (kind == Kind.NUMBER or key in base.applied)
        }
        self.current = replace(old, base=base, facts=kept, sorts=sorts)
        self.results = list(map(_of_another_run, self.results))
        self.theorem = None

    def _close(self) -> str:
        name, before, labels = self.open.pop()
        inner, title = self.current, self.titles.get(name, name)
        outer = {fact.origin for fact in before.facts}
        own = [fact for fact in inner.facts if fact.origin not in outer]
        self.current = replace(before, base=inner.base, sorts=inner.sorts)
        is_assumed = self.lists.pop(len(self.open), "") == "assumed"
        if self._is_theorem(name):
            self._state(before, inner, title, labels)
            kept = [_outliving(fact, 3) for fact in own if not fact.steps]
        elif PROOF.match(name):
            self.theorem = None
            if theorem := self.proving.pop(len(self.open), None):
                claims = (
                    f.at_most(Grade.POSSIBLE) if f.is_tentative else f for f in theorem.claims
                )
                self.results = [*self.results, *claims][-_MAX_RESULTS:]
            kept = [_outliving(fact, 2) for fact in own if fact.defines]
        elif _ASSUMPTIONS.search(title):  # it is made for later use
            self.cited |= dict.fromkeys(labels, own)
            kept = [fact.at_most(Grade.CLAIMED) for fact in own]
        elif name in _TRANSPARENT or is_assumed:
            self.current = replace(self.current, facts=inner.facts)
            return name
        else:
            is_notion = re.search("^def|notation", title, re.I)
            is_example = bool(_EXAMPLES.search(title))
            kept = [
                fact if is_notion and fact.is_notation else _outliving(fact, 3, is_example)
                for fact in own
                if fact.defines or not (is_notion or fact.steps)
            ]
            self.cited |= {label: [f for f in own if f.defines or f.steps] for label in labels}
        for fact in kept:
            is_new = fact.defines and fact.grade < Grade.POSSIBLE
            self.current = self.current.defining(fact) if is_new else self.current.knowing([fact])
        return name

    def _state(self, before: Scope, inner: Scope, title: str, labels: list[str]) -> None:

        if not (self.is_fresh and self.theorem):  # or this one only wraps that
            self.theorem = self._stated(before, inner)
            self.kind = title[:2].lower()
        self.is_fresh = True
        self.labelled |= dict.fromkeys(labels, self.theorem)
        self.cited |= dict.fromkeys(labels, self.theorem.claims)

    @staticmethod
    def _stated(before: Scope, inner: Scope) -> Theorem:
        """A theorem claims its displays for all values of the symbols that it brings in."""
        outer = {fact.origin for fact in before.facts}
        own = [fact for fact in inner.facts if fact.origin not in outer]
        named = frozenset().union(*(f.subjects for f in own if not (f.steps or f.defines)))
        named = named.difference(*(f.subjects for f in own if f.is_particular))
        claims = [replace(fact, general=fact.general | named) for fact in own if fact.steps]
        supposed = tuple(fact for fact in inner.facts if not (fact.steps and fact in own))
        return Theorem(before, replace(inner, facts=supposed), claims)

    def _is_in_wrapper(self, name: str) -> bool:
        """Whether a proof environment of the author's own has opened this one."""
        return (
            bool(self.open)
            and self.open[-1][0] not in (name, "proof")
            and bool(PROOF.match(self.open[-1][0]))
        )

    def _named(self, title: str) -> Theorem | None:
        """The theorem that a title refers to, or else the latest."""
        named = re.findall(r"ref\*?\{([^}]*)\}", title)
        if named:
            own = (t for label, t in self.labelled.items() if label.endswith(":" + named[0]))
            return self.labelled.get(named[0]) or next(own, None)  # a macro may add a prefix
        spoken = re.search(_OF_A_KIND, title.lower())
        is_other = spoken and self.kind in ("th", "le", "pr", "co") and self.kind != spoken[1]
        return None if is_other else self.theorem

    def _enter_proof(self, title: str) -> None:
        theorem = self._named(title)
        around = [before for name, before, _ in self.open if self._is_theorem(name)]
        if around and "ref" not in title:  # the proof stands inside its theorem
            theorem = self._stated(around[-1], self.current)
            self.current = theorem.after
        self.theorem = None
        if theorem is None:
            return
        before, after, here = theorem.before, theorem.after, self.current
        self.proving[len(self.open) - 1] = theorem
        outer = {fact.origin for fact in before.facts}
        named = [f.subjects for f in after.facts if f.origin not in outer]
        stated = {fact.origin for fact in after.facts}
        since = tuple(f for f in here.facts if f.origin not in stated | outer and f.life == inf)
        since = tuple(
            f.at_most(Grade.CLAIMED) for f in standing.freed(since, frozenset().union(*named))
        )
        own = [term for term in after.assumptions if term not in before.assumptions]
        self.current = replace(
            here,
            assumptions=tuple(dict.fromkeys([*here.assumptions, *own])),
            kinds={**here.kinds, **_added(before.kinds, after.kinds)},
            facts=standing.with_facts(since, after.facts),
            sorts={**here.sorts, **after.sorts},
        )


def _letter(name: str) -> str:
    return re.sub("(prime|star)*(_.*)?$", "", name) or name


def _outside(term: Term) -> set[str]:
    """The names that stand as numbers in it, and in no argument, norm or inner product."""
    if term.declared or term.op in ("call", "grad", "vector_norm", "opnorm", "dot"):
        return set()
    return set[str]().union(*map(_outside, term.args)) if term.args else set(term.names)


def _of_another_run(result: Fact) -> Fact:
    """The x_t or R_T of another theorem or section may well be those of another algorithm."""
    rounds = (p for p in walk(result.nodes) if p.kind != "op" and letters(p.sub or ()) & set("tT"))
    is_of_a_run = any(key(part) not in result.general for part in rounds)
    return result.at_most(Grade.POSSIBLE) if is_of_a_run else result


def _outliving(fact: Fact, displays: int, is_example: bool = False) -> Fact:
    """The text may go on using what was said in an environment."""
    if fact.is_notation:
        is_kept = fact.is_lasting_notation and not is_example
        if is_kept or is_example:
            return fact.at_most(Grade.CLAIMED if is_kept else Grade.POSSIBLE)
        return fact.faded()
    return replace(fact.faded(displays), is_supposed=False, is_case=False)


def _added(before: Mapping, after: Mapping) -> dict:
    return {key: value for key, value in after.items() if before.get(key, key) != value}
