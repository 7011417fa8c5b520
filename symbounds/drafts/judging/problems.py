"""Turn a step and its grounds into problems, and note what we had to guess for them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial, reduce
from operator import getitem

from symbounds.drafts.context.assumed import Kinds, for_each_index, outside_subscripts, stems
from symbounds.drafts.context.chance import family_of_name, outside_means
from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Question
from symbounds.drafts.judging.coordinates import in_coordinates, range_of_entries
from symbounds.drafts.judging.grounds import Ground, Version
from symbounds.drafts.judging.suprema import carries_over
from symbounds.drafts.linear.matrices import of_matrices
from symbounds.drafts.linear.norms import of_norms
from symbounds.drafts.means.extremes import in_whole_spaces
from symbounds.errors import InputError, Refusal
from symbounds.kernel.binding import mark_random
from symbounds.kernel.defined import Condition, conditions
from symbounds.kernel.probability.meaning import DISTRIBUTIONS
from symbounds.kernel.problem import Problem
from symbounds.kernel.sorts import RESERVED_FACTS
from symbounds.kernel.terms import (
    ANALYTIC,
    AVERAGES,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    conjuncts,
    fact,
    free_in,
    implies,
    literal,
    node,
    var,
)
from symbounds.syntax.inputs import make_problem
from symbounds.syntax.inputs.counts import counting_names, implied_integers, scoped
from symbounds.syntax.inputs.indices import each_entry
from symbounds.syntax.inputs.usage import check_usage, sequence_depths
from symbounds.syntax.latex.read.context import is_of_an_interval, is_opaque
from symbounds.syntax.latex.read.names import (
    entry,
    families,
    flat_name,
    settle_entries,
)

_USUALLY_RANDOM = re.compile("[UVWXYZ]")
_SIZES = re.compile("[dmnA-Z]")
_RANKED = re.compile(r'".*_\{(#:#|\(#\))\}"')
_OF_CHANCE = RESERVED_FACTS - {"integer"} | {"normal", "bernoulli", "subgaussian"}
_A_CONSTANT = re.compile("[BCDGHKLM]|Lambda|Gamma")  # with a range, and outside a mean too
_USUALLY_FIXED = re.compile("lambda|(var)?epsilon|delta|eta|alpha|beta|gamma|kappa|mu|[cdkmnt]")


def likely_random(guessed: Sequence[str]) -> list[str]:
    """Of the names that might be random, those that an author would take to be."""
    return [name for name in guessed if name[0].isupper() or is_opaque(name)] or list(guessed)


def _is_of_chance(part: Term) -> bool:
    return part.op in AVERAGES or (part.op == "fact" and part.value in _OF_CHANCE)


def _makers(formulas: Sequence[Term], random: set[str]) -> set[str]:
    """The a and b of Z = a + b, for a random Z: with both fixed, Z would be a constant."""
    ties = [part.args for formula in formulas for part in formula.walk() if part.op == "eq"]
    made_of = [
        (entry(symbol)[0].value, outside_means(value) & outside_subscripts([value]))
        for tie in ties
        for symbol, value in (tie, tie[::-1])
        if symbol.op in ("var", "index")
    ]
    found = set(random)
    while fixed := [of for name, of in made_of if name in found and of and not of & found]:
        found |= fixed[0]
    return found - random


def is_plain(formula: Term) -> bool:
    """Whether a condition for being defined can be assumed: it is none of convergence."""
    return not any(
        part.op in ANALYTIC
        or (part.op == "fact" and (part.value != "integer" or formula.op == "forall"))
        or part.op == "infinity"
        or part.op == "eventually"
        for part in formula.walk()
    )


def has_no_finite_model(formula: Term) -> bool:
    return any(part.op == "fact" and part.value == "normal" for part in formula.walk())


def has_chance(term: Term) -> bool:
    return not term.is_real and any(map(_is_of_chance, term.walk()))


def is_range(formula: Term) -> bool:
    """Whether it bounds one name by a number."""
    return (
        formula.op in RELATIONS
        and sorted(bool(side.free) for side in formula.args)
        == [
            False,
            True,
        ]
        and any(side.op in ("var", "random", "index") for side in formula.args)
    )


def _to_be_defined(claim: Term) -> list[Term]:
    """Not the logarithms of plain numbers on the right: log(x^2) = 2 log(x) needs a reason."""
    try:
        needs = conditions(claim)
        left = {c.formula for c in conditions(claim.args[0])} if claim.op in RELATIONS else set()
    except Refusal:
        return []
    taken = (c for c in needs if c.formula in left or c.term.op == "div" or not c.formula.is_real)
    return [part for c in taken for part in conjuncts(c.formula) if is_plain(part)]


def _by_convention(claim: Term) -> Iterator[Term]:
    """A sum from 1 to n has a term, and the sigma-algebras F_t increase."""
    for part in claim.walk():
        if part.op in ("sum", "product"):
            low, high = part.args[2:]
            if high.op == "var" and high in claim.free and literal(low) is not None:
                yield node("ge", high, low)
        elif part.op in AVERAGES and part.args[1:] and part.args[1].op == "index":
            sequence = part.args[1].args[0]
            if str(sequence.value).startswith(("Fcal", "Fscr")):
                yield fact("filtration", sequence)


def _lengths(claim: Term) -> list[str]:
    """The n of each sum from 1 to n: the sum may be empty, but nobody means n below 0."""
    limits = {part.args[2:] for part in claim.walk() if part.op in ("sum", "product")}
    letters = (
        leaf for leaf in claim.free & free_in(high for _, high in limits) if leaf.op == "var"
    )
    return sorted(n.value for n in letters if {(ONE, n), (ZERO, n - ONE), (ZERO, n)} & limits)


def _ends_of_ranges(formula: Term) -> Iterator[str]:
    """The a and b of a <= X <= b."""
    for part in formula.walk():
        if part.op in ("le", "ge", "lt", "gt") and all(a.op in ("var", "index") for a in part.args):
            capital, end = sorted(str(entry(side)[0].value) for side in part.args)
            if _USUALLY_RANDOM.match(capital) and end.partition("_")[0] in ("a", "b"):
                yield end


def _as_entries(term: Term) -> Term:
    """The x_{1:t} of a random x varies with the outcome, and no function is drawn so."""
    if not any(map(_RANKED.fullmatch, term.names)):
        return term
    if term.op == "call" and _RANKED.fullmatch(str(term.args[0].value)):
        return reduce(getitem, term.args[1:], term.args[0])
    return term.with_args(map(_as_entries, term.args)) if term.args else term


def _said_as_numbers(claim: Term, said: list[Term], origins: dict[str, Term]) -> list[str]:
    """The vector x of the step, where x >= 0 was read of a number and so given another name."""
    arrays = {leaf.value for leaf in claim.free if leaf.declared}
    names = stems(term for term in said if term.op != "forall")  # an update rule is no such bound
    torn = (name.partition("_other") for name in names - claim.names if name in origins)
    return sorted({own for own, mark, _ in torn if mark and own in arrays})


def _is_first_round(guard: Term) -> bool:
    return guard.op == "ge" and guard.args[0].op == "var" and literal(guard.args[1]) in (0, 1)


class Case:
    """One version of one reading of a step, with its names settled and its chance marked."""

    is_flat = False  # in a copy: its outline takes norms and inner products for numbers
    is_in_numbers = False  # in a copy: those under its sums are sequences

    def __init__(self, question: Question, version: Version) -> None:
        if question.not_real:
            raise InputError(question.not_real)
        self.question, self.needed, self.loose = question, version.needed, version.loose
        self.version = version
        self.hedges, self.remarks = list(question.hedges), list(question.remarks)
        self.opaque_letters, self.finite = dict(question.opaque), dict(question.finite)
        claim, givens, stated, grounds = self.settled(version)
        if has_chance(claim):  # a side condition may name a random variable that we take for fixed
            claim, givens, stated = (
                _as_entries(claim),
                [*map(_as_entries, givens)],
                [*map(_as_entries, stated)],
            )
            grounds = [ground._replace(term=_as_entries(ground.term)) for ground in grounds]
            random = {n for n in stems(givens) if self.is_random(n) or n[0].isupper()}
            unsure = [term for term in givens if not random.isdisjoint(term.names)]
            grounds += [Ground(term, Grade.POSSIBLE) for term in unsure]
            givens = [term for term in givens if term not in unsure]
        else:
            left_out = [g for g in grounds if has_chance(g.term)]
            grounds = [g for g in grounds if g not in left_out]
            about = [g.term for g in left_out if not claim.free.isdisjoint(g.term.args)]
            self.hedges += [f"the draft also says {term}" for term in about]
        self.shown, self.has_givens = implies(all_of(givens), claim), bool(givens)
        if limits := range_of_entries(claim, question.dimensions):
            terms = [claim, *stated, *givens, *(ground.term for ground in grounds)]
            arrays = {leaf.value for leaf in free_in(terms) if leaf.declared}
            written = partial(in_coordinates, limits=limits, arrays=arrays)
            claim, givens, stated = written(claim), [*map(written, givens)], [*map(written, stated)]
            grounds = [ground._replace(term=written(ground.term)) for ground in grounds]
            self.remarks.append("a vector with a subscript for its entry")
        self.mentioned, self.names = stems(stated), stems([claim, *givens])
        self.opaque = tuple(sorted(filter(is_opaque, self.names)))
        behind = sorted(filter(is_opaque, self.mentioned - self.names))
        self.hedges += [f"the assumptions speak of {name}, which is opaque" for name in behind]
        self.ranged = outside_subscripts(
            g.term for g in grounds if is_range(g.term) and not g.is_earlier
        )
        self.whole_line = {n for n in self.names if self.stem(n) in question.unbounded}
        notes = [note for name, note in question.notes if name in (*self.opaque, *behind)]
        bounds = in_whole_spaces(claim, question.members) if self.opaque else {}
        bounds |= of_matrices(claim)
        ranges = [*stated, *givens, *(p.term for p in question.premises if p.term.is_real)]
        notes += of_norms(claim, [g.term for g in grounds], ranges) if self.opaque else ()
        notes += bounds
        self.remarks += dict.fromkeys(bounds.values())
        lengths = [n for n in _lengths(claim) if n not in self.mentioned and self.is_bare(n)]
        self.remarks += [f"{name} as not negative" for name in lengths]
        own = [claim, *stated, *givens, *notes, *(node("ge", var(name), 0) for name in lengths)]
        self.drawn: set[str] = set()  # the letters that the text makes random, here or not
        self.inferred: set[str] = set()  # the names that are taken for random on that ground alone
        self.random, guessed = self.random_names(own, [g.term for g in grounds])
        if question.held and self.random <= question.averaged:  # its subscript was read in full
            self.hedges = [hedge for hedge in self.hedges if "subscripted E" not in hedge]
        self.problem = self.base(own)
        self.claim = self.problem.claim
        self.guessed_random = tuple(n for n in guessed if n in self.names and not is_opaque(n))
        subscripts = self.names - outside_subscripts([self.shown])
        self.undeclared = tuple(
            name
            for name in sorted(self.names - self.mentioned - subscripts - {*self.opaque, *guessed})
            if not self.kinds.has(name, "real", "integer", "random")
        )
        marked = [ground for ground in map(self.marked, grounds) if ground]
        self.grounds = [ground for ground in marked if not ground.is_implied]
        self.implied = {g.term: g for g in marked if g.is_implied and g.grade < Grade.POSSIBLE}
        # A formula that is only possible needs its terms to be defined all the same. That may show
        # the step's own terms to be defined, and nothing else.
        self.presumed = [
            g._replace(grade=Grade.CLAIMED)
            for g in marked
            if g.is_implied and g.grade == Grade.POSSIBLE and is_plain(g.term)
        ]
        self.presumed += [  # another sum up to n has a term, as the step's own is taken to have
            g._replace(term=node("ge", g.term.args[0], 1), grade=Grade.CLAIMED)
            for g in marked
            if g.is_implied and g.term.value == "integer" and self.may_count(g.term.args[0])
        ]
        self.tacit = [g for g in self.implied.values() if is_plain(g.term)]
        self.tacit += [ground for ground in self.unsaid() if ground.term not in self.implied]
        whole = [name for name in claim.names if self.kinds.has(name, "integer")]
        whole += [g.term.args[0].value for g in grounds if g.term.value == "integer"]
        counts = [str(implied.args[0]) for implied in implied_integers(claim, whole)]
        self.remarks += [f"{count} as an integer" for count in counts if not is_opaque(count)]
        spans = sorted(self.finite[leaf] for leaf in claim.free if leaf in self.finite)
        self.remarks += [f"{span} to range over a finite set" for span in spans]

    @property
    def is_declared(self) -> bool:
        return not (self.undeclared or self.guessed_random or self.opaque)

    def settled(self, version: Version) -> tuple[Term, list[Term], list[Term], list[Ground]]:
        kinds = dict(self.question.kinds)
        labels = {s.value for s in kinds if not s.args and "integer" not in kinds[s]}
        own, said = [version.claim, *version.givens], [g.term for g in version.grounds]
        stated, counted = for_each_index(version.assumed, own)
        wholes = {a.value for t in said if t.op == "fact" and t.reads_law for a in t.args}
        counted |= {
            family for family in families([*own, *said]) if family[0] in wholes and family[1]
        }
        groups = [own, stated, said, [version.needed.term]]
        flat, self.origins = settle_entries([t for group in groups for t in group], counted, labels)
        pieces = iter(flat)
        (claim, *givens), stated, said, [asked] = ([next(pieces) for _ in g] for g in groups)
        self.kinds, self.needed = Kinds(kinds, self.origins), version.needed._replace(term=asked)
        pairs = list(zip(version.grounds, said, strict=True))
        supposed = [*givens, *stated, *(term for g, term in pairs if not g.is_earlier)]
        self.loose = [*self.loose, *_said_as_numbers(claim, supposed, self.origins)]
        return claim, givens, stated, [ground._replace(term=term) for ground, term in pairs]

    def stem(self, name: str) -> str:
        return str(entry(self.origins.get(name, var(name)))[0].value)

    def is_random(self, name: str) -> bool:
        is_said = self.stem(name) in self.question.random and self.is_open(name)
        return is_said or self.kinds.has(name, "random")

    def may_count(self, leaf: Term) -> bool:
        """Whether it is the size of a sample or a horizon, and no round, which may be the 0th."""
        return bool(_SIZES.fullmatch(str(leaf.value))) and leaf.value not in self.ranged

    def is_bare(self, name: str) -> bool:
        """Whether the draft gives it no sort by a comment, and no range."""
        return self.is_open(name) and not (name in self.ranged or is_opaque(name))

    def is_open(self, name: str) -> bool:
        return not self.kinds.has(name, "real", "integer")

    def base(self, terms: list[Term]) -> Problem:
        """The claim, which is the first term, under what its display and the comments say."""
        depths = sequence_depths(terms)
        whole = [
            each_entry(var(name), depths.get(name, 0), lambda x: fact("integer", x))
            for name in sorted(stems(terms))
            if self.kinds.has(name, "integer")
        ]
        whole += conjuncts(self.needed.term)
        claim, *assumptions = (mark_random(term, self.random) for term in (*terms, *whole))
        return make_problem(claim, assumptions)

    def marked(self, ground: Ground) -> Ground | None:
        """None if it does not fit the step, as when it has a number where that has a vector."""
        term = mark_random(ground.term, self.random)
        leaves = {leaf.value: leaf for leaf in self.claim.free}
        try:
            conditions(term)
            if not (term.is_real and self.claim.is_real):
                check_usage([self.claim, term])
            fits = all(leaves.get(leaf.value, leaf) is leaf for leaf in term.free)
        except (InputError, Refusal):
            fits = False
        laws = (part for part in term.walk() if _is_of_chance(part) and self.held(part.names))
        fits &= all(
            not self.random.isdisjoint(part.names) for part in laws
        )  # of what is held fixed
        if not fits or not (self.random | self.drawn - self.question.fixed).isdisjoint(ground.held):
            shared = [] if ground.is_implied else sorted(term.names & self.names)
            self.loose = [*self.loose, *shared[:1]]
            return None
        is_overridden = is_range(term) and all(
            name in self.mentioned or self.kinds.has(name, "real") for name in term.names
        )
        is_event = term.is_random and not ground.sources.isdisjoint(self.question.events)
        is_unsure = is_overridden or is_event  # an assumption would hold at every outcome
        is_unsure |= ground.is_implied and self.would_narrow(term)
        return ground._replace(term=term, grade=Grade.POSSIBLE if is_unsure else ground.grade)

    def would_narrow(self, need: Term) -> bool:
        """After "let x > 0", a root of x - 1 elsewhere may be the error: it gives no x >= 1."""
        if need.op not in RELATIONS or not need.names <= self.ranged | self.whole_line:
            return False
        return all(need.names.isdisjoint(own.formula.names) for own in self.own_needs)

    @cached_property
    def own_needs(self) -> list[Condition]:
        with suppress(Refusal):
            return list(conditions(self.claim))
        return []

    def unsaid(self) -> list[Ground]:
        """What writing the step down takes for granted, where nothing gives its names a range."""
        open_names = {*self.undeclared, *self.guessed_random, *self.opaque}
        said = self.ranged | self.whole_line | self.mentioned | (self.names - open_names)
        guards = (conjuncts(g.term.args[0]) for g in self.grounds if g.term.op == "implies")
        counts = counting_names(self.claim)
        rounds = [g for own in guards for g in own if _is_first_round(g) and g.names <= {*counts}]
        needs = dict.fromkeys([*_to_be_defined(self.claim), *_by_convention(self.claim), *rounds])
        return [
            Ground(need, Grade.CLAIMED)
            for need in needs
            if need.names - said and need not in self.problem.assumptions
        ]

    def under(self, grounds: Iterable[Ground], claim: Term | None = None) -> Problem:
        terms = [ground.term for ground in grounds]
        counts = implied_integers(all_of([self.claim, *terms])) if terms else ()
        fixed = [count for count in counts if not count.is_random]
        notes = [n for name, n in self.question.notes if name in stems(terms)]
        notes = [mark_random(note, self.random) for note in notes]
        stated = dict.fromkeys([*self.problem.assumptions, *terms, *fixed, *notes])
        return Problem(claim or self.claim, tuple(stated))

    def random_names(self, terms: list[Term], said: list[Term]) -> tuple[set[str], list[str]]:
        """A constant is a special random variable, so random is the safe guess for a name."""
        if not any(map(has_chance, terms)):
            return set(), []
        names, question = stems([*terms, *said]), self.question
        declared = set(filter(self.is_random, names))
        letters = {entry(s)[0].value for s, kinds in question.kinds if "random" in kinds}
        letters |= question.random
        guessed = {n for n in names if not letters.isdisjoint(self.opaque_letters.get(n, ()))}
        counts = {name for term in terms for name in counting_names(term)} - {"tau", "N"}
        for tie in (term for term in (*terms[1:], *said) if term.op == "eq" and term.is_real):
            if not declared.isdisjoint(tie.names):  # as S in S = X + Y
                sides = {side.value for side in tie.args if side.op == "var"}
                guessed |= set(filter(self.is_open, sides - declared))
        beside = outside_means(terms[0])
        ends = {name for term in (*terms[1:], *said) for name in _ends_of_ranges(term)}

        for part, bound in (place for term in (*terms, *said) for place in scoped(term)):
            if not _is_of_chance(part):
                continue
            drawn = part.args[:1] if part.value in DISTRIBUTIONS else part.args  # not its variance
            inside = outside_subscripts(drawn) - {leaf.value for leaf in bound}
            inside = {name for name in inside if var(name) not in self.finite}
            inside = {name for name in inside if not is_of_an_interval(name)}
            is_shown = not (declared | set(filter(is_opaque, inside))).isdisjoint(inside)
            has_capital = any(
                _USUALLY_RANDOM.match(n)
                or n in question.averaged
                or (part.op == "prob" and n.isupper())
                for n in inside
            )
            inside -= ends if has_capital or is_shown else set()
            for name in (inside - counts or inside) - declared:
                is_fixed = not self.is_open(name) or (
                    name in self.mentioned
                    and not is_opaque(name)
                    and not _USUALLY_RANDOM.match(name)
                )
                is_parameter = (
                    name.isalpha()
                    and name.islower()
                    and (
                        name in self.ranged | self.whole_line
                        or bool(_USUALLY_FIXED.fullmatch(name))
                    )
                )
                is_parameter |= name in self.ranged & beside and bool(_A_CONSTANT.fullmatch(name))
                is_averaged = name.partition("_")[0] in question.averaged
                if is_averaged or not (
                    (is_fixed and is_shown and declared)
                    or (is_parameter and (is_shown or has_capital))
                ):
                    guessed.add(name)
        guessed |= set(
            filter(self.is_open, _makers([*terms[1:], *said], declared | guessed) - counts)
        )
        for side, value in (t.args for t in (*terms[1:], *said) if t.op == "eq"):
            if side.op == "var" and outside_means(value) & (declared | guessed):
                guessed |= set(filter(self.is_open, {side.value} - declared))
        self.infer([*terms, *said], declared | guessed | letters)
        self.inferred -= declared | guessed
        guessed |= self.inferred
        guessed -= question.fixed | self.held(guessed)
        return declared - self.held(declared) | guessed, sorted(guessed)

    def infer(self, terms: list[Term], random: set[str]) -> None:
        """Note what the text makes of random names, as it does an adaptive step size."""
        chance, sequences = self.question.chance, sequence_depths(terms)
        own = {
            name: family_of_name(self.stem(name), name in sequences or name in self.origins)
            for name in stems(terms)
        }
        drawn = chance.drawn(own.get(name) or name + mark for name in random for mark in ("", "_"))
        self.drawn = {name.rstrip("_") for name in chance.drawn()}
        self.inferred = {
            name
            for name in filter(self.is_open, own)
            if own[name] in drawn or not self.drawn.isdisjoint(self.opaque_letters.get(name, ()))
        }

    def held(self, names: Iterable[str]) -> set[str]:
        return {name for name in names if self.stem(name) in self.question.held}

    @property
    def usable(self) -> list[Term]:
        """What a proof may rest on, beside the conditions of its terms."""
        return [ground.term for ground in self.grounds if ground.grade < Grade.POSSIBLE]

    @cached_property  # a copy that has a part for its claim keeps the answer
    def proof_counts(self) -> bool:
        return carries_over(self.claim, self.finite, self.problem.assumptions)

    def spelling(self, name: str) -> str:
        if is_opaque(name):
            return name.strip('"')
        spellings = dict(self.question.spellings)
        head, positions = entry(self.origins.get(name, var(name)))
        stem = spellings.get(head.value, head.value)
        if not positions:
            return stem
        if name == flat_name(self.origins[name]):
            below = ",".join(spellings.get(str(p), str(p)) for p in positions)
        else:
            below = ",".join("ijk"[: len(positions)])
        return f"{stem}_{below}" if len(below) == 1 else f"{stem}_{{{below}}}"
