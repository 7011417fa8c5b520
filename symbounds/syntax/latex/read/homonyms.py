"""One letter with two meanings, as the function L(x) beside the number L, gets two names."""

from collections.abc import Sequence
from itertools import count

from symbounds.kernel.terms import Term

_OF_A_FUNCTION = ("convex", "strongly_convex", "smooth", "lipschitz")
Use = tuple[Term, int]  # a name, and its number of arguments


def _arity(term: Term) -> int:
    """How many arguments the first operand takes here, if it is the name of a function."""
    if not term.args or term.args[0].op not in ("var", "random"):
        return 0
    if term.op == "call":
        return len(term.args) - 1
    return int(term.op == "grad" or (term.op == "fact" and term.value in _OF_A_FUNCTION))


def _uses(terms: Sequence[Term]) -> dict[str, list[Use]]:
    found: dict[str, dict[Use, None]] = {}
    for part in Term("tuple", terms).walk():
        arity = _arity(part)
        is_of_whole = part.op == "fact" and part.reads_law and not arity  # it may be of a function
        for k, operand in enumerate(() if is_of_whole else part.args):
            if operand.op in ("var", "random"):
                found.setdefault(operand.value, {})[operand, 0 if k else arity] = None
    return {name: list(uses) for name, uses in found.items()}


def told_apart(terms: Sequence[Term]) -> tuple[list[Term], dict[str, Term]]:
    """The terms with one meaning to a name, and the old name of each new one."""
    if all(term.is_real for term in terms):
        return list(terms), {}
    uses = _uses(terms)
    names: dict[tuple[str, int, object], str] = {}
    origins: dict[str, Term] = {}
    for name, found in uses.items():
        meanings = list(dict.fromkeys((arity, leaf.declared) for leaf, arity in found))
        for arity, sort in sorted(meanings, key=lambda meaning: meaning[0])[1:]:
            stem, end = (name[:-1] + " ", '"') if name.endswith('"') else (name + "_", "")
            labels = (("of" if arity else "other") + (str(k) if k > 1 else "") for k in count(1))
            new = next(n for label in labels if (n := stem + label + end) not in {*uses, *origins})
            names[name, arity, sort], origins[new] = new, found[0][0]
    done: dict[Term, Term] = {}

    def renamed(term: Term, arity: int = 0) -> Term:
        if term.op in ("var", "random"):
            name = names.get((term.value, arity, term.declared), term.value)
            return Term(term.op, (), name, "", term.declared)
        if term not in done:
            own = _arity(term)
            done[term] = term.with_args(
                renamed(a, 0 if k else own) for k, a in enumerate(term.args)
            )
        return done[term]

    return list(map(renamed, terms) if names else terms), origins
