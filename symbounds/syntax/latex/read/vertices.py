"""Where a quadratic in a parameter, or its exponential, is least or greatest."""

from symbounds.kernel.terms import ONE, Term, add_all, literal, mul_all

Polynomial = dict[int, Term]  # the coefficient of each power


def vertex(body: Term, parameter: Term) -> tuple[Term, Term] | None:
    """The point, and the coefficient that it divides by. Only a guess: no proof rests on it."""
    varying = [part for part in body.args if parameter in part.walk()]
    if body.op == "exp" or (body.op in ("mul", "neg") and len(varying) == 1):
        return vertex(varying[0], parameter) if varying else None
    found = coefficients(body, parameter)
    if found is None or found.keys() - {0} != {1, 2}:
        return None
    return -found[1] / (2 * found[2]), found[2]


def coefficients(term: Term, x: Term) -> Polynomial | None:
    """Negative powers too, where it divides by a single power of x."""
    if x not in term.walk():
        return {0: term}
    if term is x:
        return {1: ONE}
    op, operands = term.op, term.args
    if op == "pow" and literal(operands[1]) == 2:
        op, operands = "mul", (operands[0], operands[0])
    elif op == "div" and x not in operands[1].walk():
        op, operands = "mul", (operands[0], ONE / operands[1])
    elif op == "div":
        above, below = (coefficients(operand, x) for operand in operands)
        if not (above and below) or len(below) > 1:
            return None
        [(power, divisor)] = below.items()
        return {k - power: value / divisor for k, value in above.items()}
    if op not in ("add", "neg", "mul") or term.size > 200:
        return None
    parts = [part for operand in operands if (part := coefficients(operand, x))]
    if len(parts) < len(operands):
        return None
    if op == "neg":
        return {power: -value for power, value in parts[0].items()}
    pairs = [pair for part in parts for pair in part.items()] if op == "add" else [(0, ONE)]
    for part in parts if op == "mul" else ():
        pairs = [(i + j, _times(a, b)) for i, a in pairs for j, b in part.items()]
        if len(pairs) > 20:
            return None
    return {k: add_all(value for power, value in pairs if power == k) for k, _ in pairs}


def _times(a: Term, b: Term) -> Term:
    return mul_all(factor for factor in (a, b) if factor is not ONE)
