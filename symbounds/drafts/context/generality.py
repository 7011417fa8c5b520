"""For which values a fact is said, and under what conditions, as seen from a later step."""

import re
from collections import Counter
from collections.abc import Iterator

from symbounds.drafts.context.bearing import without_passed_values
from symbounds.drafts.context.chance import Chance, families_in, family, is_data
from symbounds.drafts.context.facts import ANY_LETTER, Fact, Grade, symbols_in
from symbounds.drafts.context.formulas import INDICES
from symbounds.drafts.context.guards import without_idle
from symbounds.drafts.context.standing import is_rival
from symbounds.drafts.english.described import may_change_by_round
from symbounds.drafts.english.qualities import RANDOM
from symbounds.drafts.judging.instances import POINTS, head_of, match
from symbounds.drafts.reading.displays import Step
from symbounds.kernel.binding import called_names
from symbounds.kernel.terms import AVERAGES, Term
from symbounds.syntax.latex.read.nodes import letters, walk

_CONDITIONALLY = re.compile(r"^\W*(?:condition(?:al|ally|ed) on|given that(?=[^,=[]*[<>]))([^,]*)")
_AT_A_ROUND = re.compile(
    r": .*\b(?:at \S+_\{?|(?:at|in|of|for) (?:round|time|step|iteration) )([tk])\b"
)
_A_SUBGRADIENT = re.compile(r"\\?(\w+)\\in\\partial.*_\{?([tk])\b")
_FIRST_TO_LAST = re.compile(r"(\\?[a-zA-Z]+)_[01] ?(?:[<>]|\\[lg]e).*\1_[nmk]\b")  # a_1 < ... < a_n
_ROUNDS = frozenset("tk")
_BESIDE = 4  # lines
_OF_A_LAW = re.compile(r"E\[|Var\[|(normal|bernoulli|subgaussian)\(")


class Generality:
    def __init__(self, step: Step, chance: Chance) -> None:
        self.step, self.chance, self.drawn = step, chance, chance.drawn()
        self.standing = {f.origin: f.grade for f in step.facts if f.grade < Grade.POSSIBLE}
        self.undoubted = {(f.origin, f.doubts) for f in step.facts if f.is_supposed}
        self.singled = {s for f in step.facts if not f.quantifies for s in f.subjects} & INDICES

    def conditions(self, said: Fact) -> tuple[frozenset[str], list[Fact]]:
        """The symbols that it is general in, and what it was said under that need not hold now."""
        around = [f for step in said.steps if isinstance(step, Step) for f in step.facts]
        picked = {
            (f.place.line, s) for f in around if f.quality == "true" for s in f.subjects & INDICES
        }
        supposed = [
            f
            for f in without_passed_values(list({f.origin: f for f in around}.values()))
            if not f.steps
            and (
                f.grade == Grade.GIVEN
                or f.quantifies
                or f.is_case
                or f.is_supposed
                or _picks(f, picked)
            )
        ]
        general = said.general.union(*(f.subjects for f in supposed if f.quantifies))
        general -= said.subjects if said.defines else frozenset()
        ties = (f for f in around if not general.isdisjoint(f.subjects) and _ties(f, said))
        general = general.difference(*(f.subjects for f in ties))
        symbols = set(said.symbols).union(
            *(f.symbols for f in supposed if f.symbols & said.symbols)
        )
        special = _on_one_round(supposed, said)
        found = [
            f
            for f in supposed
            if (not symbols.isdisjoint(f.symbols) or self.is_other_case(f, said))
            and not (f.is_notation and f.origin in self.standing)
            and (
                not self.still_stands(f)
                or f in special
                or not general.isdisjoint(f.symbols - f.general)
            )
        ]
        found = without_idle(found, said, supposed)
        found += [f for f in supposed if f not in found and self.is_chosen_otherwise(f, said)]
        return general, [*said.guards, *found]

    def is_chosen_otherwise(self, choice: Fact, said: Fact) -> bool:
        """A lemma for one step size is none for another, though its display has no step size."""
        if not choice.may_be_chosen or choice.origin in self.standing:
            return False
        values = (f for f in self.step.facts if f.defines and f.nodes and f.origin in self.standing)
        is_quoted = any(said.origin is f.origin for f in (*self.step.results, *self.step.cites))
        return is_quoted and any(f.left == choice.left and f.text != choice.text for f in values)

    def is_other_case(self, case: Fact, said: Fact) -> bool:
        """What was shown if c > 1 needs that, though it has no c."""
        if case.quantifies or not case.is_restriction:
            return False
        if case.may_be_event and any(said.origin is result.origin for result in self.step.results):
            return True
        return any(
            f.is_supposed and f.text != case.text and is_rival(case, f) for f in self.step.facts
        )

    def still_stands(self, said: Fact) -> bool:
        """Even what no proof may use, if nothing has been said since that could end it."""
        return said.origin in self.standing or (said.origin, said.doubts) in self.undoubted

    def indices(self, said: Fact, term: Term) -> frozenset[str]:
        """Its free subscripts, but for one that the text has singled out."""
        if said.is_tentative or said.is_of_one_round:
            return frozenset()
        inside = {n for part in term.walk() if part.op == "index" for n in part.args[1].names}
        sums = (part for part in self.step.readings[0].walk() if part.op in ("sum", "product"))
        ends = {part.args[3].value for part in sums} & {"n", "m"}  # x_n is then the last of them
        inside -= set() if said.steps else ends
        if not said.steps and _FIRST_TO_LAST.search(said.text):
            inside -= {"n", "m", "k"}
        if said.may_be_event and not said.steps:  # "if a_t > 0" is said of the t that the step has
            inside -= self.step.readings[0].names
        return frozenset(inside & term.names & INDICES - (set() if said.steps else self.singled))

    def pinned(self, said: Fact, term: Term) -> set[str]:
        """Its letters that can be given no other value, whatever it is said for."""
        found = (
            _of_two_sorts(term) | self.carrying(said, term) | self.rounds_of_its_letters(said, term)
        )
        found |= said.singled
        if not (said.defines and term.op == "eq"):
            return found
        left, right = term.args
        loose = right.names - left.names  # after "for each t, let c = a_t", each t has another c
        found = found - (loose & INDICES) if right.reads_law else found | loose
        if left.op == "call" and left.args[0] in right.free:  # the s' of V(s) = V(s') + 1 follows s
            found |= {name for name in left.names if name + "prime" in right.names - left.names}
        return found | self.captured(left, right)

    def may_be_meant_elsewhere(self, said: Fact, term: Term) -> bool:
        """Whether we keep it to one round, and the step has others. A failure may be our doing."""
        kept, claim = said.singled | self.rounds_of_its_letters(said, term), self.step.readings[0]
        if kept.isdisjoint(term.names):
            return False
        is_summed = any(part.op in ("sum", "product") for part in claim.walk())
        return is_summed or not _subscripts(claim) <= _subscripts(term)

    def rounds_of_its_letters(self, said: Fact, term: Term) -> set[str]:
        """The t of "g is the gradient at x_t": another round has another g."""
        bare = {s for s in said.symbols if s.isalpha()} - said.general - said.subjects
        facts = [f for f in self.step.facts if not (bare.isdisjoint(f.subjects) or f.steps)]
        told = (f.text for f in facts if not f.nodes)
        found = {found[1] for found in map(_AT_A_ROUND.search, told) if found}
        slopes = filter(None, (_A_SUBGRADIENT.match(f.text) for f in self.step.facts))
        found |= {slope[2] for slope in slopes if slope[1] in bare}
        rounds = _ROUNDS & said.general if said.defines and "+1" in said.left else set()
        values = bare - {leaf.value for leaf in called_names(term)}
        is_local = rounds and any(_is_of_each_round(f, said) for f in facts if f.subjects & values)
        return found | (rounds if is_local else set())

    def carrying(self, said: Fact, term: Term) -> set[str]:
        """The x of "for each x there is a c with f(x) < c": another x needs another c."""
        around = [f for step in said.steps if isinstance(step, Step) for f in step.facts]
        points = {a.value for p in term.walk() if p.op in ("call", "grad") for a in p.args[1:]}
        found: set[str] = set()
        for witness in (f for f in around or self.step.facts if f.depends_on):
            if witness.subjects & points:  # as in the mean value theorem
                found |= term.names if ANY_LETTER in witness.depends_on else set()
            if not families_in(term).isdisjoint(map(family, witness.subjects)):
                found |= witness.depends_on
        return found

    def captured(self, left: Term, right: Term) -> set[str]:
        """F(t) = P(X <= t) does not give F(X) = P(X <= X): its mean would take in the argument."""
        slots = left.names - {head_of(left)}
        if not (averaged := slots & _under_means(right)):
            return set()
        data = families_in(right) - slots
        tied = self.chance.made_from(name for name in data if is_data(name) or name in self.drawn)
        found = set()
        for part, is_averaged in (site for r in self.step.readings for site in _sites(r)):
            for slot, value in (match(left, part, slots, {}) or {}).items():
                own = families_in(value)
                is_drawn = any(n in self.drawn or (is_averaged and n[-1] == "_") for n in own)
                is_drawn &= is_averaged or left.op == "index"  # L(h) alone is for the h at hand
                if is_drawn or own & tied or any(map(is_data, own - slots)):
                    found.add(slot.value)
        return found & averaged

    def is_put_at_chance(self, said: Fact, term: Term, general: frozenset[str]) -> bool:
        """What a mean is for each fixed h, it need not be for an h that is made of the data."""
        made = self.drawn - self.chance.likely
        return not said.defines and any(map(str.islower, general & made & _under_means(term)))

    def is_conditioned(self, said: Fact, term: Term) -> bool:
        """After "conditionally on X > 0", a plain mean is not the one that the fact speaks of."""
        found = _CONDITIONALLY.search(self.step.prose.rpartition(". ")[2])
        if not found or said.steps or said.letters.isdisjoint(re.findall(r"\w+", found[1])):
            return False
        means = [part for part in self.step.readings[0].walk() if part.op in AVERAGES]
        is_plain = bool(means) and not any(mean.args[1:] for mean in means)
        return is_plain and any(part.reads_law for part in term.walk())

    def has_a_random_parameter(self, said: Fact) -> bool:
        """Then X ~ N(Y, 1) is a conditional law, and gives neither the mean nor the variance."""
        own = set(map(family, symbols_in(sum(said.parameters, ())) - said.subjects))
        is_of_a_law = bool(_OF_A_LAW.search(said.quality))
        return is_of_a_law and any(name in self.drawn or is_data(name) for name in own)

    def arbitrary(self, said: Fact, term: Term, is_quotable: bool) -> frozenset[str]:
        """A relation between f(x) and f(y), with nothing said of x and y, is one for all points."""
        points = {a.value for p in term.walk() if p.op in ("call", "grad") for a in p.args[1:]}
        around = [f for step in said.steps if isinstance(step, Step) for f in step.facts]
        told = [f for f in around if not (f.quantifies or f.member_of or f.quality == "true")]
        told = [f for f in told if f.defines or not f.steps]
        told = [f for f in told if f.grade < Grade.POSSIBLE or not f.is_distant]
        fixed = {s for f in told for s in (f.subjects if f.defines else f.symbols) - f.general}
        free = frozenset(points & term.names & POINTS)
        is_enough = is_quotable or (len(free) > 1 and _joins(term, free))
        is_enough &= not all(side.op == "call" for side in term.args)  # then f would be constant
        return free if is_enough and term.op != "eq" and free.isdisjoint(fixed) else frozenset()

    def is_generic(self, said: Fact, term: Term) -> bool:
        """Whether nothing is supposed of its subscripts, or of its entries at them alone."""
        indices = term.names & INDICES
        supposed = (
            f
            for f in self.step.facts
            if f.nodes and not (f.steps or f.defines or f.quality or f.quantifies)
        )
        return self.singled.isdisjoint(indices) and not any(
            indices & (f.symbols - f.general) and f.symbols & (said.symbols - INDICES)
            for f in supposed
        )


def _is_of_each_round(fact: Fact, rule: Fact) -> bool:
    """Whether what is said beside an update rule brings in a letter anew for each round."""
    gap = fact.place.line - rule.place.line
    if fact.place.file != rule.place.file or abs(gap) > _BESIDE or fact.defines:
        return False
    if fact.quality == RANDOM:
        return gap >= 0 or not fact.is_introduced
    return not fact.nodes and may_change_by_round(fact.text, gap >= 0)


def _subscripts(term: Term) -> set[Term]:
    return {part.args[1] for part in term.walk() if part.op == "index"}


def _of_two_sorts(term: Term) -> set[str]:
    """As the f of L(f) = f(x), read once as a point: no one value can be put for both."""
    uses = Counter(leaf.value.removesuffix("_of") for leaf in term.free)
    return {name for name, count in uses.items() if count > 1}


def _under_means(term: Term) -> set[str]:
    return {name for part in term.walk() if part.op in AVERAGES for name in part.names}


def _sites(term: Term, is_averaged: bool = False) -> Iterator[tuple[Term, bool]]:
    """Each part, and whether it stands under a mean."""
    yield term, is_averaged
    for operand in term.args:
        yield from _sites(operand, is_averaged or term.op in AVERAGES)


def _picks(fact: Fact, picked: set[tuple[int, str]]) -> bool:
    """As the relation of "take a round t with y_t < 0"."""
    is_said = fact.is_remark or fact.quality == "true"
    return is_said and any((fact.place.line, symbol) in picked for symbol in fact.symbols)


def _on_one_round(supposed: list[Fact], said: Fact) -> list[Fact]:
    """What was supposed of a round since "fix t". A sum of the display over t needs it at each."""
    fixed: set[str] = set()
    found, indices = [], INDICES & letters(p for part in walk(said.nodes) for p in part.sub or ())
    for fact in supposed:
        if not fact.quantifies:
            fixed |= indices & (
                fact.symbols - fact.general if fact.is_of_one_round else fact.subjects
            )
        found += [fact] * (fact.quality != "true" and bool(fixed & (fact.symbols - fact.general)))
    return found


def _joins(relation: Term, points: frozenset[str]) -> bool:
    """Whether a term has a value or a slope and both points, as those of convexity do.

    In f(y) <= f(x) - c none has: that y is the point after x, and the two cannot change places.
    """
    parts = (p for p in relation.walk() if p.op in ("dot", "abs", "vector_norm", "call", "mul"))
    joint = (part for part in parts if points <= part.names)
    return any(p.op in ("call", "grad") for part in joint for p in part.walk())


def _ties(fact: Fact, said: Fact) -> bool:
    """After "x = 1 - s for some s", a display in x and s does not hold for each x with one s."""
    is_equation = any(part.text == "eq" for part in fact.nodes) and "dots" not in fact.text
    is_inline = not any(isinstance(step, Step) for step in fact.steps)
    return is_equation and is_inline and bool((fact.symbols - fact.subjects) & said.symbols)
