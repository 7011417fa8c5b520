"""Whether a failure is worth an author's time.

Most steps of a paper fail for some values, since they rest on things that we have not read. A
failure is a finding only if nothing unread stands near, and the step seems to need nothing more.
"""

import re
from collections.abc import Collection

from symbounds.budget import Budget
from symbounds.drafts.context.facts import Grade
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.instances import atoms, head_of
from symbounds.drafts.judging.problems import Case, has_chance, has_no_finite_model, is_range
from symbounds.drafts.judging.usual import is_parameter
from symbounds.drafts.judging.versions import HIDDEN
from symbounds.kernel.binding import called_names, canonical, replace
from symbounds.kernel.linear.lowering import InDimension
from symbounds.kernel.sorts import MATRIX
from symbounds.kernel.terms import ONE, RELATIONS, Term, negate, var
from symbounds.kernel.verdict import Verdict
from symbounds.search.refute.trials import try_out
from symbounds.syntax.inputs.counts import counting_names
from symbounds.syntax.latex.read.context import is_a_stand_in, is_opaque, is_size

_NEVER = 20  # instances on which the opposite must hold
_BY_DEFINITION = ({"limit", "derivative"}, {"limit", "grad"})  # these hold for any function
_PROBABLE = re.compile(r"the (text|display) says '.*(probability|w\.h?\.?p|event)")
_OF_CONTEXT = re.compile(
    r"the (text|display) says '.*(probability|w\.h?\.?p|event|large|small|there |solving|where )"
    r"|the text speaks of|the draft (also )?says|we took|.*, which was not read"
)
_UNREAD = re.compile(
    r"the (text|display) says '.*(probability|w\.h?\.?p|event)|the draft (also )?says|we took"
    r"|the text speaks of independence|it follows from something"
    r"|.*(, which was not read| is opaque| were not tied to \w+ itself)$"
)
# Each of these is said just to make some term vanish or change its sign.
_SAVES = re.compile(
    r"line .*(symmetr|cent(re|er)|zero|unbiased|orthonorm|unit |no longer|martingale diff"
    r"|indicator|obtuse|acute|diagonal|commut)"
)
# Beside these, even an edit that makes an identity may touch only a term that is 0.
_VANISHES = re.compile(
    r"line .*(orthog|perpendicular|disjoint|uncorrelated|vanish|eigenvectors|= in law"
    r"|\b(even|odd) function)"
)
_OPTIMAL = re.compile(r"minimi[sz]|maximi[sz]|optim|stationary|critical")
_OF_SIZE = re.compile(r": .*\bsmall\b")  # large values are tried anyway
_CHANGES = re.compile(r"\b(may|can) (change|differ|vary)|line to line")
_OF_ENTRIES = "the norm of a matrix may be that of its entries"
_A_CONDITION = "the text presents it as a condition"


def excuses(case: Case, idle: Collection[str] = ()) -> list[str]:
    """What the draft says that no witness has been held to."""
    question = case.question
    found = [hedge for hedge in case.hedges if not (_is_void(hedge, case) or hedge in idle)]
    found += [f"{doubt}, which was not read" for doubt in question.doubts if doubt not in idle]
    found += [f"the draft says {g.term}" for g in case.grounds if has_no_finite_model(g.term)]
    if small := small_random(case):
        found.append(f"we took {', '.join(small)} for random")
    if var("I") in case.claim.free - called_names(case.claim) and "I" in case.undeclared:
        found.append("I may be an identity matrix")
    if _only_centres(case.claim):
        found.append("the mean that it subtracts may be 0")
    if _halves_a_table(case):
        found.append("what it sums may be symmetric in its two subscripts")
    if _only_shifts(case):
        found.append("the sequence may be monotone")
    if _bounds_by_itself(case):
        found.append("it may bound a quantity by a share of itself")
    if vector := _only_has_length_one(case):
        found.append(f"{vector} may be a unit vector")
    if case.claim.op != "eq":
        found += [f"{d}, which was not read" for d in question.descriptions if _OF_SIZE.search(d)]
        found += [f"{name} is opaque" for name in case.opaque if not is_size(name)]
    return found + [f"the draft says more of {name} than was used" for name in case.loose]


def idle_at(failure: Verdict) -> list[str]:
    """On the line, all norms of a matrix are one."""
    witness = failure.counterexample
    return [_OF_ENTRIES] if isinstance(witness, InDimension) and witness.dimension == 1 else []


def has_a_changing_constant(case: Case) -> bool:
    """Then no value that a witness gives it says anything."""
    return any(map(_CHANGES.search, (*case.question.doubts, *case.question.descriptions)))


def has_a_stand_in(case: Case) -> bool:
    """An integral was read as any weighted sum, and may have laws that such sums lack."""
    return any(map(is_a_stand_in, case.opaque))


def _only_centres(claim: Term) -> bool:
    """Whether the sides differ just in that one has X - E[X] for X."""
    centred = {
        part: part.args[0]
        for part in claim.walk()
        if part.op == "add" and part.args[1:] and part.args[-1].op == "neg"
        if part.args[-1].args[0].op == "expect" and part.args[-1].args[0].args == part.args[:-1]
    }
    return bool(centred) and len({canonical(replace(side, centred)) for side in claim.args}) == 1


def _halves_a_table(case: Case) -> bool:
    """Whether it sums some T_ab over a < b and over a != b, and the text may say more of T."""
    parts = list(case.claim.walk())
    ranges = {part.args[0].op for part in parts if part.op == "if"}
    has_table = any(part.op == "index" and part.args[0].op == "index" for part in parts)
    return (
        has_table and "ne" in ranges and bool(ranges & {"lt", "gt"}) and not is_stated_in_full(case)
    )


def _only_shifts(case: Case) -> bool:
    """Whether it compares one term at two rounds, of a sequence that the text has not defined."""
    claim = case.claim
    if claim.op not in ("le", "lt", "ge", "gt") or is_stated_in_full(case):
        return False
    entries = (part for part in claim.walk() if part.op == "index" and part.args[1].free)
    first = {part: part.with_args((part.args[0], ONE)) for part in entries}
    sides = {canonical(replace(side, first)) for side in claim.args}
    return len(sides) == 1 < len(set(map(canonical, claim.args)))


def _bounds_by_itself(case: Case) -> bool:
    """As a lone R <= R/2 + b does, which is there to be solved for R."""
    claim = case.claim
    if claim.op not in ("le", "lt") or case.question.is_link or claim.args[0].op != "var":
        return False
    own, bound = claim.args
    is_raised = any(part.op == "pow" and own in part.free for part in bound.walk())
    is_shared = own in bound.free and len(bound.free) > 1 and bound.op == "add"
    return is_shared and not (is_raised or is_stated_in_full(case))


def _only_has_length_one(case: Case) -> Term | None:
    """The vector that the text does not bring in, if the sides differ just in 1 for its norm."""
    for part in case.claim.walk():
        norm = part.args[0] if part.op == "pow" else part
        if norm.op == "vector_norm" and not norm.args[0].args and not is_stated_in_full(case):
            sides = [replace(side, {part: ONE}) for side in case.claim.args]
            if len(set(map(canonical, sides))) == 1:
                return norm.args[0]
    return None


def picks_a_branch(claim: Term) -> bool:
    """As max(a, b) = a does. It only says which is larger, and many edits would make that so."""
    extremes = (part for part in claim.walk() if part.op in ("max", "min"))
    picked = (replace(claim, {part: branch}) for part in extremes for branch in part.args)
    return claim.op == "eq" and any(len(set(map(canonical, each.args))) == 1 for each in picked)


def small_random(case: Case) -> list[str]:
    """The small letters that were guessed to be random, beside something else that is."""
    small = [name for name in case.guessed_random if name[0].islower() and "hat" not in name]
    small += sorted(case.inferred.intersection(case.guessed_random).difference(small))
    if len(case.random) < 2:
        return []
    shown = evident(case)
    return [name for name in small if name not in shown]


def evident(case: Case) -> set[str]:
    """As the g_t and x_t of E[g_t | x_t] = ...: nobody says that of constants."""
    said = (ground.term for ground in case.grounds if ground.grade < Grade.POSSIBLE)
    means = (term.args[0] for term in said if term.op == "eq" and term.args[0].op == "expect")
    parts = (part for mean in means if mean.args[1:] for part in mean.args)
    return {head_of(part) for part in parts if part.op in ("random", "index")}


def _is_void(hedge: str, case: Case) -> bool:
    """A derivative that is written out is no doubt, and algebra holds on every event."""
    claim = case.claim
    if hedge.startswith("e with a subscript"):  # nobody supposes a bound on a unit vector's norm
        bounds = (g.term for g in case.grounds if not (g.grade or g.term.op == "eq"))
        return any("e" in bound.names for bound in bounds)
    if hedge == "the text says 'solving'":  # the links after the first only go on from it
        return case.question.neighbours[0] is not None
    if hedge.endswith("may be a derivative"):
        return hedge.partition(" ")[0] not in case.names and "prime" in hedge
    if not (_PROBABLE.match(hedge) and case.question.is_link and claim.op in RELATIONS):
        return False
    is_algebra = claim.op == "eq" or all(map(is_parameter, claim.names))
    return claim.is_real and is_algebra and _is_balanced(case)


def are_of_context(case: Case, doubts: list[str]) -> bool:
    """Whether they would not matter if a repair made an identity of it: none is of our reading."""
    is_solved = any("solving" in doubt for doubt in doubts) and not case.needed.sources
    if is_solved or _may_vanish(case, doubts):
        return False
    return case.claim.op == "eq" and all(map(_OF_CONTEXT.match, doubts))


def _may_vanish(case: Case, doubts: list[str]) -> bool:
    """Whether unread words make a term 0, as "x is optimal" does to the gradient at x."""
    spellings = dict(case.question.spellings)
    points = (part.args[1] for part in case.claim.walk() if part.op == "grad")
    about = [f"says {spellings.get(x.value, x.value)}:" for x in points if x.op == "var"]
    is_flat = any(_OPTIMAL.search(doubt) and words in doubt for doubt in doubts for words in about)
    return is_flat or any(map(_VANISHES.search, doubts))


def are_beside_the_point(case: Case, doubts: list[str]) -> bool:
    """Whether they would not matter if the context that was read proved a sharp neighbour."""
    if case.question.may_define or any(HIDDEN.search(name) for name in case.opaque):
        return False
    if any(map(_SAVES.search, doubts)) or _may_vanish(case, doubts) or _bounds_by_a_set(case):
        return False
    is_in_a_chain = case.question.is_link and any(case.question.neighbours)
    return all(_UNREAD.match(d) or (d == _A_CONDITION and is_in_a_chain) for d in doubts)


def _bounds_by_a_set(case: Case) -> bool:
    """Whether one side alone is an extremum over a set, in which the other's points may lie."""
    left, right = (side.names for side in case.claim.args)
    sizes = {name for name in left ^ right if is_size(name)}
    extrema = (part for part in case.claim.walk() if part.op in ("sup", "inf"))
    return case.claim.op != "eq" and any(sizes & part.names for part in extrema)


def _sets(case: Case) -> set[str]:
    """The names of the sets that it sums or maximises over, and of their sizes."""
    sizes = {name: f'"|{name[1:-1]}|"' for name in case.opaque}
    return {name for pair in sizes.items() if pair[1] in case.names for name in pair}


def may_be_algebra(case: Case) -> bool:
    """Whether the sides of an equation have about the same symbols."""
    left, right = (side.names - set(counting_names(case.claim)) for side in case.claim.args)
    is_worked_out = bool(case.needed.sources) or has_chance(case.claim)
    return left == right or (is_worked_out and len(left ^ right) < 3)


def may_define(case: Case) -> bool:
    """Not if the definitions in force already say what its left side is."""
    if not case.question.may_define or case.claim.op != "eq":
        return case.question.may_define
    left, right = case.claim.args
    return left.op != "derivative" and not (left.op == "var" and left in right.free)


def never_holds(case: Case, guesses: list[Ground], budget: Budget) -> bool:
    """Then no further condition could make it true, whatever its symbols mean."""
    if case.claim.op not in ("le", "lt", "ge", "gt") or case.question.hedges or not case.claim.free:
        return False
    given = [g for g in case.grounds if g.grade == Grade.GIVEN and g.term.is_real]
    trials = try_out(case.under([*given, *case.tacit], negate(case.claim)), budget)
    return trials.failure is None and trials.passed >= _NEVER


def _unknowns(claim: Term) -> set[str]:
    """The functions and opaque terms, of which the draft may know anything."""
    return {leaf.value for leaf in called_names(claim)} | set(filter(is_opaque, claim.names))


def _is_balanced(case: Case) -> bool:
    """Whether both sides have the same symbols, as they do where terms are only rearranged."""
    left, right = case.claim.args
    summed = {leaf.value for part in case.claim.walk() for leaf in part.bound}
    spare = summed | set(counting_names(case.claim)) | _sets(case)
    return bool(left.names) and left.names - spare == right.names - spare


def _described(case: Case) -> set[str]:
    """The functions of which the text says that they are convex, smooth or the like."""
    return {name for g in case.grounds if g.term.op == "fact" for name in g.term.args[0].names}


def is_stated_in_full(case: Case) -> bool:
    """As a lemma is: the text brings in each symbol, and all that it says of them was read."""
    question, claim = case.question, case.claim
    names = claim.names - set(counting_names(claim))
    is_introduced = all(case.stem(name) in question.introduced for name in names)
    return is_introduced and _unknowns(claim) <= _described(case) and not question.descriptions


def _lacks_a_tie(case: Case) -> bool:
    """A matrix that nothing brings in may be orthogonal, and a condition is there for a reason."""
    claim = case.claim
    matrices = {case.stem(leaf.value) for leaf in claim.free if leaf.declared is MATRIX}
    conditions = case.shown.args[0].names if case.has_givens else frozenset()
    is_apart = bool(conditions) and claim.names.isdisjoint(conditions) and bool(claim.free)
    return is_apart or not matrices <= case.question.introduced


def is_self_contained(case: Case, written: Case) -> bool:
    """Whether the step seems to follow from what we have read, or from nothing."""
    claim, question = case.claim, case.question
    if _lacks_a_tie(case):
        return False
    if not claim.free or is_stated_in_full(case):
        return True
    left, right = claim.args
    unknown = _unknowns(claim) - _described(case)
    if claim.op == "eq" and left.op == right.op == "call" and left.args[0] is right.args[0]:
        unknown -= left.args[0].names  # the arguments are meant to be equal
    if claim.op == "eq" and {left.op, right.op} in _BY_DEFINITION:
        unknown -= left.names & right.names
    own, other = ({a for a in atoms(side) if a.names & unknown} for side in claim.args)
    is_balanced = _is_balanced(case) or _is_balanced(written)
    if claim.op == "eq" and case.needed.sources:  # what the definitions bring in may cancel
        is_balanced |= bool(right.names) and (left.names ^ right.names).isdisjoint(written.names)
    is_worked = question.is_link or min(left.size, right.size) > 5
    is_worked |= left.op == "dot" and len(left.names) > 1  # as in Hölder's inequality
    is_worked |= bool(case.needed.sources) and left.names == right.names and len(left.names) > 1
    is_algebra = claim.op == "eq" and not (picks_a_branch(claim) or question.is_strange)
    is_free = is_algebra or not question.descriptions
    return is_balanced and own == other and is_worked and is_free


def is_worth_mending(case: Case) -> bool:
    """Sides with different unknown functions need a fact about them, if the text has none."""
    left, right = case.claim.args
    unknown = {name for name in _unknowns(case.claim) if not is_size(name)}  # sizes cancel
    said = (g.term for g in case.grounds if g.term.op in RELATIONS and not is_range(g.term))
    known = frozenset[Term]().union(*map(atoms, said))
    changed = {a for a in atoms(left) ^ atoms(right) if not unknown.isdisjoint(a.names)}
    is_alike = left.names & unknown == right.names & unknown or changed <= known
    return (is_alike and not case.question.descriptions) or _is_balanced(case)
