"""The ranges that authors leave unsaid, and the letters that they leave undeclared."""

import re
from collections.abc import Sequence
from contextlib import suppress

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.problems import Case, is_plain, likely_random
from symbounds.errors import Refusal
from symbounds.kernel.binding import called_names
from symbounds.kernel.defined import conditions
from symbounds.kernel.terms import ONE, Term, conjuncts, fact, node
from symbounds.syntax.inputs.indices import each_entry
from symbounds.syntax.inputs.usage import sequence_depths
from symbounds.syntax.latex.read.context import is_size

USUAL_RUNGS = 3  # a finding fails on these; the later ones can only excuse it
BARE = 5  # a claim of this size, such as n > 0, says no more than the signs that we guess
_LARGE = 8  # a step that holds for such n, and for epsilon below 1/n, is no slip
_NO_QUANTITY = re.compile(r'^"event | no\. \d+"$')  # nor can a comment name these
_OF_A_RANGE = re.compile(
    r'^"((first|last|entry|fixed under|(range|weights|values) of) |#1)| for each |_#"'
)
_NUMBERED = re.compile(r' no\. \d+"$')
_COUNTS = re.compile(r'[nmdkNKT](prime)?(_.*)?|"\|.*\|"')
_SMALL = re.compile(r"(delta|epsilon|varepsilon|eps|p|q|eta|alpha|rho|gamma)(prime)?(_.*)?")
_CONSTANTS = re.compile(r"([A-Z]|kappa|[st])(prime)?(_.*)?")


def is_parameter(name: str) -> bool:
    return bool(_COUNTS.fullmatch(name) or _SMALL.fullmatch(name))


def signs(case: Case) -> list[Ground]:
    """The last of the ranges that are usual; none for a claim that is no more than such a sign."""
    return rungs(case, False)[USUAL_RUNGS - 1] if case.claim.size > BARE else []


def rungs(case: Case, is_undefined: bool) -> list[list[Ground]]:
    """Ever narrower ranges, for the names that the draft gives none."""
    claim = case.claim
    depths, functions = sequence_depths([claim]), called_names(claim)
    is_open = {*case.undeclared, *case.guessed_random, *case.opaque} - case.ranged - case.whole_line
    leaves = [leaf for leaf in sorted(claim.free - functions, key=str) if leaf.value in is_open]
    leaves = [leaf for leaf in leaves if not (leaf.declared or _NO_QUANTITY.search(leaf.value))]
    free = [leaf for leaf in leaves if leaf.op == "var" and not depths.get(leaf.value)]
    needs = []
    with suppress(Refusal):
        needs = [part for c in conditions(claim) for part in conjuncts(c.formula) if is_plain(part)]
    needs = [need for need in needs if not need.names <= case.whole_line]
    counts = [leaf for leaf in free if _COUNTS.fullmatch(leaf.value)]
    small = [leaf for leaf in free if _SMALL.fullmatch(leaf.value)]
    positive = [*needs, *(node("gt", leaf, 0) for leaf in free)]
    usual = [*positive, *(node("ge", leaf, 1) for leaf in counts)]
    usual += [node("lt", leaf, 1) for leaf in small]
    arrays = [leaf for leaf in leaves if leaf not in free]
    entries = [each_entry(x, depths.get(x.value, 0), lambda x: node("gt", x, 0)) for x in arrays]
    far = [node("ge", leaf, _LARGE) for leaf in counts]
    far += [node("le", leaf, ONE / _LARGE) for leaf in small if leaf.value[0] not in "pq"]
    far += [node("gt", leaf, 1) for leaf in free if _CONSTANTS.fullmatch(leaf.value)]
    unit = [node("lt", leaf, 1) for leaf in free if leaf not in (*counts, *_bounded(case))]
    whole = [fact("integer", leaf) for leaf in counts]
    ladder = [needs if is_undefined else [], positive, usual]
    if claim.op != "eq":
        ladder += [[*usual, *entries, *unit, *whole], [*usual, *entries, *far]]
        if entries:
            below = (
                each_entry(x, depths.get(x.value, 0), lambda x: node("lt", x, 1)) for x in arrays
            )
            ladder.append([*usual, *entries, *below])
        if orders := _differences(claim, free):
            ladder.append([*positive, *orders])
        if shares := _shares(case):
            ladder.append([*usual, *shares])
    else:
        ladder += [[*usual, *entries, *whole]]
    return [[Ground(term, Grade.CLAIMED) for term in dict.fromkeys(rung)] for rung in ladder]


def _bounded(case: Case) -> list[Term]:
    """What the text gives an upper bound, as the x of x <= T: we need not guess another."""
    said = (g.term for g in case.grounds if g.grade == Grade.GIVEN)
    return [term.args[term.op[0] == "g"] for term in said if term.op in ("le", "lt", "ge", "gt")]


def _differences(claim: Term, free: list[Term]) -> list[Term]:
    """Whoever writes b - a, of two symbols with no range, mostly knows which is the larger."""
    pairs = (part.args for part in claim.walk() if part.op == "add" and len(part.args) == 2)
    return [
        node("gt", first, second.args[0])
        for first, second in pairs
        if first in free and second.op == "neg" and second.args[0] in free
    ]


def _shares(case: Case) -> list[Term]:
    """Whoever multiplies by 1 - x, with no upper bound on x, mostly knows that x is below 1."""
    factors = (a for part in case.claim.walk() if part.op == "mul" for a in part.args)
    rests = (a.args[1] for a in factors if a.op == "add" and a.args[:-1] == (ONE,))
    shares = (rest.args[0] for rest in rests if rest.op == "neg")
    return [
        node("le", share, 1)
        for share in shares
        if share.op in ("var", "index") and share.free <= case.claim.free
        if share not in _bounded(case) and share.names.isdisjoint(case.whole_line | case.mentioned)
    ]


def listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


def opaque_terms(case: Case) -> list[str]:
    """Those that the draft has. Our own names for the ranges of its sums would tell nothing."""
    sets = {name.replace("|", "") for name in case.opaque if is_size(name)}
    own = (name for name in case.opaque if not _OF_A_RANGE.search(name) and not is_size(name))
    return list(dict.fromkeys(_NUMBERED.sub('"', name) for name in own if name not in sets))


def granted(case: Case) -> list[str]:
    functions = {leaf.value for leaf in called_names(case.claim)}
    sorted_ = {leaf.value for leaf in case.claim.free if leaf.declared}
    real = [n for n in case.undeclared if n in case.claim.names - functions - sorted_]
    real = [n for n in real if f"{n} as an integer" not in case.remarks and n not in case.ranged]
    real = [name for name in real if name not in case.random]
    taken = [f"{listed(real)} as {'fixed and ' * bool(case.random)}real"] if real else []
    taken += [f"{listed(case.guessed_random)} as random"] if case.guessed_random else []
    taken += [f"{listed(case.opaque)} as opaque"] if case.opaque else []
    taken += case.remarks
    return [f"This takes {'; '.join(taken)}."] if taken else []


def missing(case: Case) -> list[str]:
    guessed = case.guessed_random
    random = [name for name in case.undeclared if name in case.random] or likely_random(guessed)
    real = [name for name in (*case.undeclared, *guessed) if name not in random]
    comments = " and ".join(
        f"'{declaring(case, kind, names)}'"
        for kind, names in (("real", real), ("random", random))
        if names
    )
    names = listed([*case.undeclared, *guessed])
    return [f"No comment declares {names}; if any value is allowed, add {comments}."] * bool(names)


def declaring(case: Case, kind: str, names: Sequence[str]) -> str:
    return f"% symbounds {kind}: {listed([f'${case.spelling(name)}$' for name in names])}"
