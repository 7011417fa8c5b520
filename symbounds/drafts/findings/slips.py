"""Find the small edit that mends a failing step, where just one is proved and fits its chain."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count, islice
from typing import NamedTuple

from symbounds.budget import Budget, OutOfTime
from symbounds.drafts.findings.copying import identities
from symbounds.drafts.findings.edits import Edit, Kind, edits
from symbounds.drafts.judging.problems import has_chance, is_range
from symbounds.errors import IllSorted, InputError, Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import Term, negate, node
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.decide import establish
from symbounds.search.refute.trials import Trials, glance, try_out
from symbounds.search.refute.trials.record import UNCERTIFIED, UNEVALUATED
from symbounds.search.refute.trials.revisit import truth_at

_EFFORT = 0.4  # of each trial
_MAX_PROOFS, _MAX_WITNESSES = 3, 4
_MANY = 8  # instances
_IDLE_SIGN = {"prob", "call", "abs", "max", "min"}  # an unread symmetry or sign may decide
_BRANCHES = {"max", "min", "if"}
_WAYS = {"le": 1, "lt": 1, "ge": -1, "gt": -1}
# Any step that lacks a fact about one of its letters can be mended in these ways.
_ALWAYS_AT_HAND = (Kind.INEQUALITY, Kind.LETTER)
_NEVER_IDLE = {
    Kind.FACTOR, Kind.CONSTANT, Kind.LOST_FACTOR, Kind.BRACKET, Kind.RATIO, Kind.STRAY_SUM,
}  # fmt: skip


class Mending(NamedTuple):
    is_slip: bool = False  # a proved edit makes it likely that the step is wrong, not just unread
    repair: Edit | None = None
    is_decisive: bool = False  # no condition that was left unread would save the step
    is_sharp: bool = False  # the edited step needs no such condition, and has nothing to spare


class Neighbours(NamedTuple):
    """The links of the chain that end in the step's left side, and that start from its right."""

    before: Problem | None = None
    after: Problem | None = None


def mend(
    failure: Verdict, written: Term, neighbours: Neighbours, budget: Budget, sifted: bool = False
) -> Mending:
    """Of the edits that pass their trials, the likeliest is offered if it stands alone.

    ``written`` is the failing claim with its defined symbols still in it: they are not edited.
    With ``sifted``, only the edits that make an identity of it are tried.
    """
    meanings: dict[Term, Term] = {}
    written = _folded(failure.problem.claim, written, meanings)
    likely = identities(written, budget.share(0.2), partial(_unfolded, meanings=meanings))
    if meanings and not likely and not has_chance(failure.problem.claim):
        likely = identities(written, budget.share(0.1))  # an update rule may hide it
    telling = [edit for edit in likely if edit.kind not in _ALWAYS_AT_HAND]
    candidates = likely if telling or sifted else [*likely, *edits(written)]
    shown = {}
    for edit in candidates:
        with suppress(IllSorted):
            shown[Edit(_unfolded(edit.term, meanings), edit.kind)] = edit
    found = _Mender(failure, neighbours, budget).run(list(shown))
    if telling and not found.is_decisive:  # an identity shows the slip, though it makes no repair
        claim = failure.problem.claim
        each = [_is_decisive(claim, edit) for edit in shown]
        is_decisive = all(each) or (any(each) and not has_chance(claim))  # a law may be symmetric
        is_sharp = claim.op == "eq" and not any(_may_be_idle(claim, edit) for edit in shown)
        found = found._replace(is_slip=True, is_decisive=is_decisive, is_sharp=is_sharp)
    return found._replace(repair=found.repair and shown[found.repair])


def _folded(term: Term, written: Term, meanings: dict[Term, Term]) -> Term:
    """The term with the symbols that are written in the places of its parts."""
    is_symbol = written.op in ("var", "random", "index", "call")
    is_symbol |= written.op == "vector_norm" != term.op  # of a list, written out as a sum
    if term is written or (is_symbol and meanings.setdefault(written, term) is term):
        return written
    if (term.op, term.value, len(term.args)) != (written.op, written.value, len(written.args)):
        return term
    pairs = zip(term.args, written.args, strict=True)
    return term.with_args(_folded(part, own, meanings) for part, own in pairs)


def _unfolded(term: Term, meanings: dict[Term, Term]) -> Term:
    if not meanings:
        return term
    return meanings.get(term) or term.with_args(_unfolded(part, meanings) for part in term.args)


class _Mender:
    def __init__(self, failure: Verdict, neighbours: Neighbours, budget: Budget) -> None:
        self.failure, self.neighbours, self.budget = failure, neighbours, budget
        self.claim, self.assumptions = failure.problem.claim, failure.problem.assumptions
        self.tried, self.is_tight = cache(self._tried), cache(self._is_tight)
        self.is_proved = cache(self._is_proved)
        self.is_evaluated = truth_at(failure, budget)(self.claim) is not None

    def run(self, candidates: Sequence[Edit]) -> Mending:
        passing: list[Edit] = []
        likeliest: list[Edit] = []
        with suppress(OutOfTime):  # then an edit that was not reached may be as likely
            passing.extend(self.passing(candidates, self.budget.share(0.3)))
            likeliest = self.likeliest(passing)
        found = Mending()
        with suppress(OutOfTime):
            for edit in filter(self.is_identity, likeliest[:1]):  # in case time runs out below
                found = self.shown_by(edit)
            if len(likeliest) == 1 and self.is_proved(likeliest[0].term):
                [edit] = likeliest
                if edit.kind == Kind.LETTER and self.fit(edit.term):  # it mends two links at once
                    return Mending(True, edit, is_decisive=True)
                return self.shown_by(edit)._replace(repair=edit)
            rest = (e for e in dict.fromkeys([*likeliest, *passing]) if self.survives(e))
            telling = filter(self.is_telling, rest)
            for edit in islice(telling, _MAX_PROOFS):
                if self.is_identity(edit) or self.is_proved(edit.term):
                    return self.shown_by(edit)
        return found

    def shown_by(self, edit: Edit) -> Mending:
        is_slip = self.is_telling(edit)
        is_sharp = is_slip and self.is_sharp(edit)
        return Mending(is_slip, None, _is_decisive(self.claim, edit), is_sharp)

    def is_sharp(self, edit: Edit) -> bool:
        """A sign that is turned round must have run against its chain: else both ways may hold."""
        if edit.kind == Kind.DIRECTION:
            ways = (_WAYS.get(link.claim.op) for link in self.neighbours if link)
            return _WAYS[edit.term.op] in ways
        if edit.kind == Kind.STRICTNESS or _may_be_idle(self.claim, edit):
            return False
        if self.claim.op == "eq":
            return True
        # A bound may rest on a monotone sequence, or drop a term whose sign we have not read.
        return edit.kind != Kind.OFF_BY_ONE and self.is_tight(edit) and not self.is_exact(edit)

    def is_identity(self, edit: Edit) -> bool:
        """Sides that agree on many instances show the slip, though only a proof makes a repair."""
        return edit.term.op == "eq" and self.tried(self.problem(edit.term)).passed >= _MANY

    def problem(self, claim: Term, *more: Term) -> Problem:
        return Problem(claim, (*self.assumptions, *more))

    def _tried(self, problem: Problem) -> Trials:
        self.budget.check()
        with suppress(InputError):
            return try_out(problem, self.budget.share(0.3), _EFFORT)
        return Trials()

    def passing(self, candidates: Sequence[Edit], budget: Budget) -> Iterator[Edit]:
        """Each counterexample to one edit is tried on all the later ones."""
        witnesses, tries = [truth_at(self.failure, budget)], count()
        for edit in candidates:
            budget.check()
            if any(truth(edit.term) is False for truth in witnesses):
                continue
            trials = glance(self.problem(edit.term), budget.share(0.3))
            if trials.obstacle == UNCERTIFIED and next(tries) < _MAX_WITNESSES:
                trials = try_out(self.problem(edit.term), budget.share(0.1), _EFFORT)
            if trials.failure and trials.failure.status == Status.REFUTED:
                witnesses.append(truth_at(trials.failure, budget))
            elif _may_hold(trials):
                yield edit

    def likeliest(self, passing: Sequence[Edit]) -> list[Edit]:
        """Of those that leave the least room to spare, one that also mends a neighbour."""
        tests: list[Callable[[Edit], bool]] = [self.is_exact, self.is_tight, bool]
        classes = ([e for e in passing if test(e) and self.survives(e)] for test in tests)
        fits = {
            e: fit for e in next(filter(None, classes), []) if (fit := self.fit(e.term)) is not None
        }
        best = [edit for edit in fits if fits[edit] == max(fits.values())]
        # What is done to the right side can be undone on the left, which the step starts from.
        rightly = {edit.kind for edit in best if edit.term.args[0] is self.claim.args[0]}
        best = [e for e in best if e.term.args[0] is self.claim.args[0] or e.kind not in rightly]
        best.sort(key=lambda edit: edit.term.size)
        if not best or not all(self.is_same(best[0], other) for other in best[1:]):
            return best
        return best[:1] if fits[best[0]] or self.is_plausible(best[0]) else []

    def survives(self, edit: Edit) -> bool:
        """Not if it makes the step meaningless, as a series that diverges is."""
        trials = self.tried(self.problem(edit.term))
        is_meaningless = trials.obstacle.startswith(UNEVALUATED) and self.is_evaluated
        return _may_hold(trials) and not is_meaningless

    def is_exact(self, edit: Edit) -> bool:
        """Whether its sides are always equal."""
        if edit.term.op == "eq" or edit.kind in (Kind.DIRECTION, Kind.INEQUALITY):
            return edit.term.op == "eq"
        return _holds(glance(self.problem(node("eq", *edit.term.args)), self.budget.share(0.2)))

    def is_plausible(self, edit: Edit) -> bool:
        """Most edits that leave room to spare are true, and not what the author meant."""
        if edit.kind == Kind.INEQUALITY:
            return self.is_an_estimate()
        lost = self.claim.names - edit.term.names
        ranges = (term for term in self.assumptions if is_range(term) and term.op in ("le", "ge"))
        if edit.kind == Kind.LETTER and any(term.names <= lost for term in ranges):
            return False  # it may fail only at the end of that letter's range
        return edit.kind in (Kind.FACTOR, Kind.BRACKET, Kind.DIRECTION) or self.is_tight(edit)

    def is_an_estimate(self) -> bool:
        """Most wrong equations are wrong one way; few were meant as bounds."""
        left, right = self.claim.args
        kept = set(right.args if right.op == "add" else [right])
        has_dropped = (left.op == "add" and kept < set(left.args)) or 4 * right.size < 3 * left.size
        return has_dropped or any(link.claim.op in _WAYS for link in self.neighbours if link)

    def fit(self, edited: Term) -> int | None:
        """How many false neighbours it makes true; None if it does not fit one."""
        mended = 0
        for k, link in enumerate(self.neighbours):
            if link is None:
                continue
            if _WAYS.get(link.claim.op, 0) * _WAYS.get(edited.op, 0) < 0:
                return None
            if edited.args[k] is not self.claim.args[k]:
                if link.claim.args[1 - k] is not self.claim.args[k]:  # it was read otherwise there
                    return None
                sides = (link.claim.args[0], edited.args[0], edited.args[1], link.claim.args[1])
                changed = link.claim.with_args(sides[2 * k : 2 * k + 2])
                old, new = map(self.tried, (link, Problem(changed, link.assumptions)))
                if not (_holds(new) or _is_false(old)):
                    return None
                mended += _holds(new) and _is_false(old)
        return mended

    def is_same(self, first: Edit, second: Edit) -> bool:
        """Whether the second only writes the first in another way, or weakens its sign."""
        if first.term.args == second.term.args:
            return first.term.op == "eq"
        pairs = zip(first.term.args, second.term.args, strict=True)
        same = (a is b or _holds(self.tried(self.problem(node("eq", a, b)))) for a, b in pairs)
        return first.term.op == second.term.op and all(same)

    def _is_tight(self, edit: Edit) -> bool:
        """Whether its sides can be equal where the step as written fails."""
        edited = edit.term
        if edited.op == "eq" or edited.args == self.claim.args:
            return edited.op == "eq" or self.claim.op == edited.op[0] + "t"
        apart = Term(edited.op[0] + "t" if edited.op in _WAYS else "ne", edited.args)
        return _is_false(self.tried(self.problem(node("or", apart, self.claim))))

    def is_telling(self, edit: Edit) -> bool:
        """Turning a term negative or small would mend any step that is only a condition."""
        if edit.kind in _ALWAYS_AT_HAND:
            return False
        if edit.kind == Kind.FACTOR or self.is_tight(edit):
            return True
        is_plain = edit.kind in (Kind.SIGN, Kind.BRACKET, Kind.DIRECTION)
        return is_plain and not self.may_be_a_condition()

    def may_be_a_condition(self) -> bool:
        """Whether an inequality, as a + c <= b + c does, holds if a symbol of one side is right."""
        left, right = self.claim.args
        if self.claim.op not in _WAYS or left.names == right.names or len(self.claim.names) < 2:
            return False
        opposite = Term(negate(self.claim).op[0] + "e", self.claim.args)
        return not _holds(self.tried(self.problem(opposite)))

    def _is_proved(self, edited: Term) -> bool:
        with suppress(InputError, Refusal):
            problem = self.problem(edited)
            for each in dict.fromkeys([_lean(problem), problem]):
                verdict = establish(each, self.budget.share(0.5))
                if verdict and verdict.status == Status.PROVED:
                    return True
        return False


def _is_decisive(claim: Term, edit: Edit) -> bool:
    """If an edit of an equation is proved, the equation holds only where the edit changes nothing.

    No author means a term to equal its double. But a sign is idle under a symmetric law, a square
    on an indicator or a unit vector, a shift in a stationary sequence, and a tie in a density.
    """
    if claim.op != "eq" or edit.term.op != "eq":
        return False
    old, new, above = _edited_part(claim, edit)
    if edit.kind not in (Kind.FACTOR, Kind.CONSTANT) and not _BRANCHES.isdisjoint(above):
        return False  # on a whole range, the edited part may be passed over
    around = {*above, *(part.op for part in claim.walk() if part.op in ("abs", "max", "min"))}
    is_plain = old.is_real and not old.is_random
    return {
        Kind.SIGN: not has_chance(old) and not old.is_random and _IDLE_SIGN.isdisjoint(around),
        Kind.SQUARE: is_plain and bool(old.free),
        Kind.OFF_BY_ONE: _is_never_stationary(claim, old, above),
        Kind.EVENT: _WAYS.get(old.op) != _WAYS.get(new.op),
    }.get(edit.kind, edit.kind in _NEVER_IDLE)


def _edited_part(claim: Term, edit: Edit) -> tuple[Term, Term, list[str]]:
    """Before and after the edit, with the operators above it."""
    old, new, above = claim, edit.term, []
    while old.op == new.op and len(old.args) == len(new.args):
        changed = [pair for pair in zip(old.args, new.args, strict=True) if pair[0] is not pair[1]]
        if len(changed) != 1:
            break
        above.append(old.op)
        [(old, new)] = changed
    return old, new, above


def _may_be_idle(claim: Term, edit: Edit) -> bool:
    """Whether proofs often go by just this edit: it is the sign or the square of a lone symbol.

    A fair sign has the law of its negative, and a label, a classifier or a projection is its
    own square. Likewise, one of the branches of a maximum or a modulus may never be taken.
    """
    old, new, above = _edited_part(claim, edit)
    if edit.kind in _ALWAYS_AT_HAND or not _BRANCHES.isdisjoint(above):
        return True
    if edit.kind == Kind.SIGN:
        is_drawn = old.is_random and not {"sup", "inf", "abs"}.isdisjoint(above)
        left, right = ("abs" in _operators(side) for side in claim.args)
        return "prob" in above or is_drawn or left != right
    if edit.kind == Kind.SQUARE:
        base = min(old, new, key=lambda part: part.size)
        base = base.args[0] if base.op == "vector_norm" else base
        is_of_values = base.op == "call" or (base.op == "abs" and "call" in _operators(base))
        is_lone = base.op in ("var", "random", "index") and (base.is_random or not base.is_real)
        return is_lone or (is_of_values and base.sort is not VECTOR)
    return edit.kind == Kind.EVENT or (edit.kind == Kind.OFF_BY_ONE and has_chance(claim))


def _is_never_stationary(claim: Term, count: Term, above: list[str]) -> bool:
    """Whether a shift of the count changes something. A first entry may be 0, or repeat."""
    if "index" in above:
        return bool(count.free) and not has_chance(claim) and "sum" in _operators(claim)
    is_explicit = _operators(claim).isdisjoint(("index", "call", "grad"))
    return is_explicit or ("pow" in above[-2:] and "vector_norm" not in above)


def _operators(term: Term) -> set[str]:
    return {part.op for part in term.walk()}


def _lean(problem: Problem) -> Problem:
    """With just the assumptions about its own names: the others are seldom needed, and slow."""
    names = problem.claim.names
    return Problem(problem.claim, tuple(a for a in problem.assumptions if a.names <= names))


def _is_false(trials: Trials) -> bool:
    return trials.failure is not None and trials.failure.status == Status.REFUTED


def _may_hold(trials: Trials) -> bool:
    return _holds(trials) or not (trials.failure or trials.obstacle == UNCERTIFIED)


def _holds(trials: Trials) -> bool:
    return trials.passed > 0
