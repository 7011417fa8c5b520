"""Blocks for mixing data: mu pairs of blocks of length a, where ``beta_a`` is beta(a)."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.domains import edges
from symbounds.kernel.certified.minima import Minimisation
from symbounds.kernel.terms import Term, fact, node, num, var
from symbounds.numerics.lattice import least_on_lattice
from symbounds.numerics.minimizing import minimum_of
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.points import (
    NoAnswer,
    Point,
    fill,
    in_worker,
    open_conditions,
    read_point,
    require_mention,
    require_values,
    to_value,
    with_value,
)
from symbounds.numerics.possible import require_possible
from symbounds.numerics.question import Question
from symbounds.numerics.sizes import size_of
from symbounds.numerics.subject import SIZES, Subject, argument, resolve_bound
from symbounds.syntax.inputs import to_seconds
from symbounds.syntax.text.reader import parse

BLOCK_LENGTH, BLOCK_PAIRS, MIXING = var("a"), var("mu"), var("beta_a")
_BLOCKS = (BLOCK_LENGTH, BLOCK_PAIRS)
_WHOLE = tuple(map(parse, ("a >= 1", "mu >= 1", "integer(a)", "integer(mu)")))


def best_blocks(
    bound: object,
    n: object,
    mixing: object = None,
    at: object = None,
    *,
    assume: object = (),
    timeout: float = 60,
) -> Minimum:
    """The whole numbers (a, mu) with 2*a*mu <= n that make a mixing bound least.

    ``mixing`` is the coefficient beta(a) as a formula in a; the bound calls it ``beta_a``.
    """
    subject = resolve_bound(argument(bound, "the bound"), assume)
    point = read_point(at, _BLOCKS)
    if mixing is not None:
        require_mention(subject.formula, MIXING, "the bound")
        point = read_point({**point, MIXING: to_value(mixing, "mixing")})
    if MIXING in subject.formula.free - point.keys():
        raise InputError("give the mixing coefficient beta_a as a formula in a, such as 'a**(-2)'")
    given = fill(to_value(n, "n"), point)
    size = None if given.free else exact.rational(given)
    if size is None or size.denominator != 1 or size < 2:
        raise InputError(f"n must be a whole number, at least 2, not {given}")
    used, subject, point = _on_blocks(subject, point)
    subject = replace(subject, conditions=(*subject.conditions, node("le", used, size)))
    found = minimum_of(subject, _BLOCKS, point, to_seconds(timeout))
    subject.warn()
    rival = _slides_choice(num(size), point)
    return replace(found, rival=None if rival is None else ("The slides' choice", rival))


def _on_blocks(subject: Subject, point: Point) -> tuple[Term, Subject, Point]:
    """Apply the bound to just the points that the blocks use, which are 2*a*mu unless it says."""
    counts, kept = [], []
    for condition in subject.conditions:
        ends = [(op, end) for n in SIZES for op, end in edges([condition], n) if op in ("eq", "ge")]
        if ends and ends[0][1].free == set(_BLOCKS):
            counts.append(ends[0])
        elif condition not in [fact("integer", n) for n in SIZES]:
            kept.append(condition)
    needs = list(dict.fromkeys(count for _, count in counts)) or [parse("2*a*mu")]
    used = node("max", *needs) if needs[1:] else needs[0]
    kept += [node("eq", used, count) for op, count in counts if op == "eq" and count is not used]
    for n in SIZES:
        point = with_value(point, n, used)
    return used, replace(subject, conditions=tuple(dict.fromkeys([*kept, *_WHOLE]))), point


def _slides_choice(n: Term, point: Point) -> tuple[Term, ...] | None:
    """Mohri and Rostamizadeh's mu for beta(a) = beta0*a**(-r), rounded down."""
    if var("r") not in point:
        return None
    pairs = fill(parse("floor(n**((2*r + 1)/(2*r + 4))/2)"), point | {SIZES[0]: n})
    count = None if pairs.free else exact.rational(pairs)
    return (num(n.value // (2 * count)), num(count)) if count else None


def least_size(question: Question, seconds: float = 20) -> int:
    """A number of points that some blocks make enough, within 2% of the least."""
    used, subject, point = _on_blocks(question.subject, question.point)
    require_values(question.condition, point, _BLOCKS)
    require_possible(subject, point, _BLOCKS)
    sides = [side for side in open_conditions(subject, point) if side.free <= set(_BLOCKS)]
    conditions = [*sides, fill(question.condition, point)]
    # As with any sample size, a tiny mu at which the condition happens to hold does not count.
    unmixed = fill(question.condition, point | {MIXING: num(0)})
    if unmixed.free == {BLOCK_PAIRS}:
        enough = size_of(Question(Subject(unmixed), unmixed, BLOCK_PAIRS, {}), seconds)
        conditions.append(node("ge", BLOCK_PAIRS, int(enough)))
    task = Minimisation(used, _BLOCKS, tuple(conditions))
    found = in_worker(_least, task, seconds, seconds=seconds, lost="")
    if found.status != "certified" or found.least is None:
        raise NoAnswer(found.reason)
    return int(exact.rational(found.least) or 0)


def _least(task: Minimisation, seconds: float) -> Minimum:
    return least_on_lattice(task, Budget(seconds / 4), Fraction(51, 50))
