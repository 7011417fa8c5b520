"""What the searches do with connectives alone: negation normal form, and the core of a claim."""

from symbounds.kernel.terms import Term, all_of, any_of, negate


def plain(formula: Term, denied: bool = False) -> Term:
    """The same formula with "and" and "or" alone, and no negation but that of integer(...)."""
    if formula.op == "not":
        return plain(formula.args[0], not denied)
    if formula.op == "implies":
        return plain(any_of([Term("not", formula.args[:1]), formula.args[1]]), denied)
    if formula.op in ("and", "or"):
        join = all_of if (formula.op == "and") != denied else any_of
        return join([plain(part, denied) for part in formula.args])
    return negate(formula) if denied else formula


def core(claim: Term) -> Term:
    """What a claim says once its ranges and conditions are set aside."""
    while claim.op in ("forall", "implies"):
        claim = claim.args[claim.op == "implies"]
    return claim
