"""Prove that a value is known from another, that values are independent, or equal in law."""

from collections.abc import Iterator
from itertools import permutations, product

from symbounds.kernel.chance.meaning import for_each
from symbounds.kernel.chance.support import bundle, masked, reads
from symbounds.kernel.core import Theorem
from symbounds.prove.chance import forward
from symbounds.prove.chance.prover import ROUTINE, Effort, Prover
from symbounds.prove.chance.shapes import deep_match, match
from symbounds.terms.binding import body_at, canonical, fresh, replace
from symbounds.terms.tree import ONE, ZERO, Term, all_of, fact, negate, node, var


def prove_fact(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    prover = prover.sure
    for theorem in stated(prover, claim.value, claim):
        if len(theorem.goal.claim.args) == len(claim.args) and (
            found := prover.rearranged(claim, [theorem])
        ):
            return found
    if claim.value == "measurable":
        return _measurable(prover, *claim.args)
    if claim.value == "same_law":
        return _same_law(prover, *claim.args, effort)
    if claim.value != "independent":  # no law concludes it
        return None
    if len(claim.args) == 1:
        return _independent_entries(prover, claim.args[0])
    if len(claim.args) == 2:
        return _independent(prover, *claim.args)
    return prover.law("independent_one_more", *claim.args, effort=ROUTINE)


def stated(prover: Prover, name: str, *targets: Term) -> list[Theorem]:
    """The known facts of this name, with instances that may speak of the targets."""
    found = [t for t in prover.facts if t.goal.claim.op == "fact" and t.goal.claim.value == name]
    names = {leaf for target in targets for leaf in target.free if leaf.op == "random"}
    for rule in prover.universals:
        if rule.pattern.op == "fact" and rule.pattern.value == name and rule.pattern.free & names:
            instances = [
                prover.instance(rule, v) for v in rule.bindings(targets, prover.nearby(targets))
            ]
            found += [t for t in instances if t and t.goal.claim.op == "fact"]
    return found


def _law(prover: Prover, name: str, *terms: Term) -> Theorem | None:
    return prover.law(name, *terms, effort=ROUTINE)


def _as(prover: Prover, claim: Term, theorem: Theorem | None) -> Theorem | None:
    return theorem and prover.rearranged(claim, [theorem])


def _names(term: Term) -> list[Term]:
    return list(reads(term, var("_")))


def _positions(sequence: Term, term: Term) -> list[Term]:
    """Positions at which an entry of a vector or lambda may speak of the term."""
    if sequence.op in ("seq", "lambda"):
        body, index = sequence.args[:2]
    else:
        index = fresh("j", [sequence, term])
        body = sequence[index]
    unknown = frozenset([index])
    found = [*match(body, term, unknown), *deep_match(body, term, unknown)]
    return list(dict.fromkeys(value for _, value in found if not value.is_random))


def _measurable(prover: Prover, term: Term, given: Term) -> Theorem | None:
    claim = fact("measurable", term, given)
    if not term.is_random or term is given or (given.op == "tuple" and term in given.args):
        return _law(prover, "function_of", term, given)
    names, visible = set(_names(term)), set(_names(given))
    if names <= {given, *(given.args if given.op == "tuple" else ())}:
        return _law(prover, "function_of", term, given)
    if not names <= visible | _named_in_measurability(prover):
        normal = prover.normal(term)  # a name may cancel
        is_less = set(_names(normal)) < names
        return (
            _as(prover, claim, prover.prove(fact("measurable", normal, given), ROUTINE))
            if is_less
            else None
        )
    if any(_is_unread_entry(part) for part in (term, given)):
        read = [prover.normal(part) if _is_unread_entry(part) else part for part in (term, given)]
        if read != [term, given]:
            return _as(prover, claim, prover.prove(fact("measurable", *read), ROUTINE))
    normal = prover.normal(term)
    if normal is prover.normal(given):
        return _as(prover, claim, _law(prover, "function_of", given, given))
    if term.op != "tuple":
        middles = [t.goal.claim.args for t in stated(prover, "measurable", claim)]
        steps = [middle for first, middle in middles if prover.normal(first) is normal]
        if term.op in ("random", "index", "seq", "lambda"):
            steps += _components(given, term)
        for middle in dict.fromkeys(steps):
            if middle is not given and (
                theorem := _law(prover, "known_through", term, middle, given)
            ):
                return theorem
    if given.op in ("seq", "lambda"):
        for position in _positions(given, term):
            if prover.normal(given[position]) is normal:
                return _as(prover, claim, _law(prover, "function_of", given[position], given))
    theorem = _law(prover, "function_of", term, given)
    if theorem is None and normal is not canonical(term) and term.op != "let":
        theorem = _as(prover, claim, prover.prove(fact("measurable", normal, given), ROUTINE))
    return (
        theorem or _through_visible_part(prover, term, given) or _as_its_equal(prover, term, given)
    )


def _as_its_equal(prover: Prover, term: Term, given: Term) -> Theorem | None:
    """A conditional expectation may have been shown equal to something plainly known."""
    claim = fact("measurable", term, given)
    equations = [t.goal.claim.args for t in prover.facts if t.goal.claim.op == "eq"]
    for this, other in (
        [*equations, *(pair[::-1] for pair in equations)] if term.op == "expect" else ()
    ):
        if prover.normal(this) is prover.normal(term):
            known = prover.prove(fact("measurable", other, given), ROUTINE)
            same = known and _law(prover, "congruence", known.goal.claim, claim)
            if known and same:
                return forward.detached(forward.restated(same, same.goal.claim.args[0]), known)
    return None


def _named_in_measurability(prover: Prover) -> set[Term]:
    formulas = [t.goal.claim for t in prover.facts] + [rule.pattern for rule in prover.universals]
    return {leaf for f in formulas if f.value == "measurable" for leaf in f.args[0].free}


def _is_unread_entry(term: Term) -> bool:
    return term.op == "index" and (
        term.args[0].op in ("seq", "lambda") or _is_unread_entry(term.args[0])
    )


def _components(given: Term, term: Term) -> list[Term]:
    """Parts of what is given, of which the term may be a function."""
    if given.op == "tuple":
        return [part for part in given.args if part.is_random]
    if given.op in ("seq", "lambda"):
        return [body_at(given, position) for position in _positions(given, term)]
    return []


def _through_visible_part(prover: Prover, term: Term, given: Term) -> Theorem | None:
    """A let may hold a whole sequence fixed, yet read only the entries that are given."""
    if term.op != "let":
        return None
    vectors = [part for part in (given, *given.args) if part.op in ("seq", "lambda")]
    narrower = term
    for vector in vectors:
        if len(_names(vector)) == 1:
            narrower = _with_source(narrower, _names(vector)[0], vector)
    if narrower is term:
        return None
    return _as(
        prover, fact("measurable", term, given), _law(prover, "function_of", narrower, given)
    )


def _with_source(term: Term, name: Term, vector: Term) -> Term:
    if term.op != "let":
        return term
    body, leaf, value = term.args
    return node("let", _with_source(body, name, vector), leaf, vector if value is name else value)


def _joint_facts(prover: Prover, *targets: Term) -> list[Term]:
    claims = [t.goal.claim for t in stated(prover, "independent", *targets)]
    return [claim for claim in claims if len(claim.args) > 1]


def _split(prover: Prover, whole: Term, first: Term, second: Term) -> Theorem | None:
    """Independence of two terms, as functions of two groups of the values in ``whole``."""
    left, right = set(_names(first)), set(_names(second))
    choices = []
    for value in whole.args:
        names = set(_names(value))
        sides = [side for side, wanted in ((ZERO, left), (ONE, right)) if names & wanted]
        if len(sides) == 2 and value.op == "random":
            return None
        choices.append(sides or ([ZERO, ONE] if len(whole.args) == 2 else [ONE]))
    for sides_chosen in product(*choices):
        if len(set(sides_chosen)) == 2:
            theorem = _law(prover, "independent_functions", whole, first, second, *sides_chosen)
            if theorem:
                return theorem
    return None


def _independent(prover: Prover, first: Term, second: Term) -> Theorem | None:
    if not second.is_random:
        return _law(prover, "independent_constant", first, second)
    if not first.is_random:
        flipped = _law(prover, "independent_constant", second, first)
        whole = fact("independent", second, first)
        return flipped and _law(
            prover.knowing([flipped]), "independent_functions", whole, first, second, ONE, ZERO
        )
    for whole in _joint_facts(prover, fact("independent", first, second)):
        if theorem := _split(prover, whole, first, second):
            return theorem
    for parts in _halves(prover, first, second):
        if theorem := _split(prover.knowing([parts]), parts.goal.claim, first, second):
            return theorem
    return None


def _halves(prover: Prover, first: Term, second: Term) -> Iterator[Theorem]:
    """Independent groups made by cutting the sequences that both terms read."""
    index = fresh("j", [first, second, *prover.leaves])
    left, right = reads(first, index), reads(second, index)
    shared = [name for name in left if name in right]
    if not _may_be_disjoint(prover, index, [(left[name], right[name]) for name in shared]):
        return
    rows = _rows(prover, shared)
    if rows is None:
        return
    sequence = rows.goal.claim.args[0]
    others = [name for name in {**left, **right} if name not in shared]
    context = prover.knowing([rows])
    for read in (left, right):
        tests = [read[name] for name in shared]
        if None in tests:
            continue
        kept = Term("or", dict.fromkeys(t for t in tests if t is not None))
        kept = kept.args[0] if len(kept.args) == 1 else kept
        cut = _law(context, "independent_entries", sequence, node("lambda", kept, index))
        if cut and others:
            halves = [masked(sequence, index, test) for test in (kept, negate(kept))]
            rest = [
                bundle(group)
                for side in (left, right)
                if (group := [n for n in others if n in side])
            ]
            cut = context.knowing([cut]).prove(fact("independent", *halves, *rest), ROUTINE)
        if cut:
            yield cut


def _may_be_disjoint(
    prover: Prover, index: Term, reads: list[tuple[Term | None, Term | None]]
) -> bool:
    for first, second in reads:
        if first is None and second is None:
            return False
        if first is not None and second is not None:
            apart = for_each(index, negate(all_of([first, second])))
            if first is second or prover.prove(apart, ROUTINE) is None:
                return False
    return True


def _rows(prover: Prover, names: list[Term]) -> Theorem | None:
    """That the rows of these sequences, read side by side, are independent."""
    if len(names) == 1:
        return prover.prove(fact("independent", names[0]), ROUTINE)
    return _law(prover, "independent_rows", *names) if names else None


def _independent_entries(prover: Prover, sequence: Term) -> Theorem | None:
    index = fresh("j", [sequence, *prover.leaves])
    entry = body_at(sequence, index) if sequence.op in ("seq", "lambda") else sequence[index]
    sources = [t for t in stated(prover, "independent", sequence) if len(t.goal.claim.args) == 1]
    names = _names(entry)
    sources = [t for t in sources if set(_names(t.goal.claim.args[0])) >= set(names)]
    if len(names) > 1 and (rows := _rows(prover, names)):
        sources.append(rows)
    for source in sources:
        base = source.goal.claim.args[0]
        for place in dict.fromkeys([index, *_positions(base, entry)]):
            mapping = node("lambda", place, index)
            if theorem := _law(
                prover.knowing([source]), "independent_images", sequence, base, mapping
            ):
                return theorem
    return None


def pieces(term: Term) -> list[Term]:
    """The random values that a term reads: single entries where it can, else whole names."""
    found: dict[Term, list[Term]] = {}

    def visit(part: Term, bound: frozenset[Term]) -> None:
        if part.op == "random":
            found.setdefault(part, []).append(part)
        elif part.op == "index" and part.args[0].op == "random" and not part.args[1].is_random:
            closed = part.free.isdisjoint(bound)
            found.setdefault(part.args[0], []).append(part if closed else part.args[0])
        elif part.is_random:
            for k, operand in enumerate(part.args):
                visit(operand, bound if k else bound.union(part.bound))

    visit(term, frozenset())
    return [
        p for name, uses in found.items() for p in ([name] if name in uses else dict.fromkeys(uses))
    ]


def template(term: Term, parts: list[Term]) -> Term | None:
    """The fixed function that gives the term when it is applied to the parts."""
    names = [var(name) for name in {leaf.value for part in term.walk() for leaf in part.bound}]
    leaves: list[Term] = []
    for _ in parts:
        leaves.append(fresh("x", [term, *parts, *names, *leaves]))
    holes = dict(zip(parts, leaves, strict=True))

    def visit(part: Term) -> Term:
        if not part.is_random or part.reads_law:
            return part
        if part in holes:
            return holes[part]
        key = next(
            (hole for hole in holes if hole.bound and canonical(hole) is canonical(part)), None
        )
        return holes[key] if key else part.with_args([visit(a) for a in part.args])

    body = visit(term)
    return None if body.is_random or not parts else node("lambda", body, *leaves)


def image(function: Term, values: list[Term]) -> Term:
    """Only for comparing shapes: the values go in even under an expectation."""
    return replace(function.args[0], dict(zip(function.bound, values, strict=True)))


def _same_law(prover: Prover, first: Term, second: Term, effort: Effort) -> Theorem | None:
    claim = fact("same_law", first, second)
    left, right = prover.normal(first), prover.normal(second)
    if left is right:
        return _as(prover, claim, _law(prover, "law_chain", first))
    mirrored = fact("same_law", second, first)
    known = [t for t in stated(prover, "same_law", claim, mirrored) if len(t.goal.claim.args) == 2]
    for theorem in known:
        if prover.rearranged(mirrored, [theorem]):
            return _law(prover, "law_chain", first, second)
    for name, shifted in shifts(prover, first, second):
        law = _law(prover, "law_of_image", template(first, [name]) or first, name, shifted)
        if theorem := _as(prover, claim, law):
            return theorem
    if first.op == second.op == "tuple":
        return _tuples(prover, first, second)
    if theorem := _images(prover, first, second) or _law(prover, "fair_signs", first, second):
        return theorem
    if {first.op, second.op} <= {"random", "lambda", "seq"}:
        theorem = (
            _law(prover, "law_of_sequence", first, second)
            if _may_be_sequence(prover, first)
            else None
        )
        if theorem:
            return theorem
    ends = [[prover.normal(a) for a in t.goal.claim.args] for t in known]
    middles = [
        pair[1 - k] for pair in ends for k in (0, 1) if pair[k] is left and pair[1 - k] is not left
    ]
    beside = {pair[1 - k] for pair in ends for k in (0, 1) if pair[k] is right}
    for middle in dict.fromkeys(middles):
        if middle in beside and (theorem := _law(prover, "law_chain", first, middle, second)):
            return theorem
    return None


def shifts(prover: Prover, first: Term, second: Term) -> Iterator[tuple[Term, Term]]:
    """A stationary sequence, and a shift of it that turns the one term into the other."""
    names = _names(first)
    if len(names) != 1 or first is names[0] or not prover.recall(fact("stationary", *names)):
        return
    function = template(first, names)
    places = [
        [p.args[1] for p in canonical(term).walk() if p.op == "index" and p.args[0] is names[0]]
        for term in (first, second)
    ]
    for distance in dict.fromkeys(prover.normal(b - a) for a, b in product(*places)):
        index = fresh("i", [first, second])
        shifted = node("lambda", names[0][index + distance], index)
        is_closed = distance.free <= first.free | second.free
        if (
            function
            and is_closed
            and prover.normal(image(function, [shifted])) is prover.normal(second)
        ):
            yield names[0], shifted


def _may_be_sequence(prover: Prover, term: Term) -> bool:
    return term.op != "random" or prover.prove(fact("independent", term), ROUTINE) is not None


def _tuples(prover: Prover, first: Term, second: Term) -> Theorem | None:
    if theorem := _law(prover, "law_of_tuple", first, second):
        return theorem
    # The parts that stay the same need not be independent of each other: take them as one.
    pairs = list(zip(first.args, second.args, strict=False))
    order = sorted(range(len(pairs)), key=lambda k: pairs[k][0] is pairs[k][1])
    if order != sorted(order) and len(first.args) == len(second.args):
        leaves = [var(f"x{k}") for k in range(len(pairs))]
        function = node("lambda", Term("tuple", leaves), *(leaves[k] for k in order))
        sides = [Term("tuple", [pairs[k][side] for k in order]) for side in (0, 1)]
        return _law(prover, "law_of_image", function, *sides)
    return None


def _images(prover: Prover, first: Term, second: Term) -> Theorem | None:
    """The two values are one function of random parts that have the same law."""
    mine, theirs = pieces(first), pieces(second)
    function = template(first, mine)
    if function is None or mine == [first] or len(mine) != len(theirs) or len(mine) > 4:
        return None
    for order in permutations(theirs):
        if prover.normal(image(function, list(order))) is prover.normal(second):
            theorem = _law(prover, "law_of_image", function, bundle(mine), bundle(list(order)))
            if found := _as(prover, fact("same_law", first, second), theorem):
                return found
    return None
