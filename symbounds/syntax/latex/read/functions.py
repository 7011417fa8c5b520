"""Functions and their arguments: \\log 2m, \\max\\{a, b\\}, and whether h(u + v) is a product."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from symbounds.kernel.terms import FUNCTIONS, Term, literal, mul_all, node, num, var
from symbounds.syntax.latex.read import calculus, dots, linear, marks, names, operators, probability
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.arguments import (
    FUNCTION_LETTER,
    is_applied,
    is_argument_list,
    parted,
    separated,
)
from symbounds.syntax.latex.read.context import called
from symbounds.syntax.latex.read.grouping import grouped
from symbounds.syntax.latex.read.matrices import has_matrix
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    OutOfScope,
    Unread,
    by_commas,
    emptied,
    letters,
    solid,
    tex,
    walk,
)
from symbounds.syntax.spellings import BY_LATEX_CALL, BY_LATEX_COMMAND, SPELLINGS, Layout

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Factor, Reader

ROUND = ("(", "[", r"\{", "{")
# Names that authors type as plain letters. In ``lg`` they more likely mean a product.
_UNMARKED = {*BY_LATEX_COMMAND, *BY_LATEX_CALL} - {"lg"} | {
    "sin", "cos", "tan", "Var", "var", "Cov", "Pr", "KL", "TV", "VC", "VCdim", "UCB", "LCB",
    "err", "sgn", "sign", "erf", "diag", "det", "tr", "Tr", "kl", "dist", "cost", "loss", "Loss",
    "Cost", "Ber", "Bin",
}  # fmt: skip
_ACRONYMS = ("UCB", "LCB", "OPT", "ALG")
_INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan"}
_KINDRED = ({"log", "ln", "lg"}, {"sin", "cos", "tan", "cot"}, {"sinh", "cosh", "tanh"})
_TRACES = ("tr", "Tr", "trace", "Trace")
_DEVIATIONS = ("sd", "std", "SD", "Std")
_SPECIAL = {
    "Gamma": ("Gamma", "the Gamma function"),
    "Phi": ("Phi", "the standard normal distribution function"),
    **dict.fromkeys(("psi", "Psi"), ("digamma", "the digamma function")),
    "kl": ("kl", "the divergence of two Bernoulli laws"),
}
_OF_LAWS = ("Cov", "cov", *_DEVIATIONS, "Ent", "Ncal")  # their value is not random


def spelled_out(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    """A name typed as separate letters, as in log(x), Var[X] or Regret."""
    end = at
    while end < min(len(nodes), at + 30) and nodes[end].kind == "letter":
        if len(nodes[end].text) > 1:
            break
        end += 1
        if nodes[end - 1].has_scripts:
            break
    word = "".join(part.text for part in nodes[at:end])
    applied = end < len(nodes) and nodes[end].is_bracket(*ROUND)
    is_of_two = applied and len(parted(nodes[end].inside)) > 1  # as KL(p || q), beside K and L
    is_product = set(word) <= {*reader.setting.numbers, *reader.bound}
    if len(word) < 2 or (is_product and not (is_of_two and word in _UNMARKED)):
        return None
    is_followed = end < len(nodes) and nodes[end].starts_operand and word.islower()
    unmarked = word in _UNMARKED and (
        applied or is_followed or word in ("log", "exp", "max", "min")
    )
    english = len(word) > (2 if applied else 3) and re.fullmatch(".[a-z]*[aeiou][a-z]*", word)
    is_whole = word in ("OPT", "ALG") or nodes[end - 1].sub is not None
    unmarked |= word in _ACRONYMS and is_whole and reader.setting.opaque
    if not (unmarked or (english and reader.setting.opaque and word != "".join(sorted(word)))):
        if word.startswith(("log", "exp")):
            raise Unread(f"{word} looks like a function without its backslash")
        return None
    kind = "op" if word in words.OPERATORS else "word"
    joined = replace(nodes[end - 1], kind=kind, text=word)
    if kind == "word" and not unmarked and not set(word).isdisjoint(reader.bound):
        return None
    term, after = reader.unsigned((joined, *nodes[end:]), 0)
    return term, end - 1 + after


def function(reader: "Reader", nodes: Nodes, at: int) -> "Factor":
    head = nodes[at]
    name = head.text
    if name in words.OF_EVENTS:
        raise OutOfScope("a set is not a number")
    if at + 1 == len(nodes):
        raise Unread(f"\\{name} has no argument")
    spelling = SPELLINGS["sqrt"] if name == "surd" else BY_LATEX_COMMAND.get(name)
    if spelling is None or (reader.setting.opaque and _is_altered(head)):
        return _unknown_function(reader, nodes, at)
    if spelling.layout is Layout.SET:
        if reader.setting.opaque and not (head.has_scripts or nodes[at + 1].is_bracket(*ROUND)):
            return reader.rest_of_term(nodes, at)
        return _extreme(reader, spelling.op, head, nodes[at + 1]), at + 2
    op = spelling.op
    power = reader.expression(head.sup) if head.sup else None
    if _INVERSES.get(op) in SPELLINGS and tex(head.sup or ()) == "-1":
        op, power = _INVERSES[op], None
    if power is not None and head.sup:
        size = literal(power)
        if solid(head.sup)[0].is_bracket("(") or (size is not None and size < 0):
            raise Unread(f"{tex([head])} may be a power, an inverse or an iterate")
    if head.sub and name not in ("log", "ln"):
        raise Unread(f"cannot tell what the subscript of {tex([head])} means")
    base = [reader.expression(head.sub)] if head.sub else []
    if name == "lg":
        base = [num(10 if reader.choose("\\lg has base 2 or base 10") else 2)]
    elif name == "log" and not base and reader.setting.binary_logs:
        base = [num(2)] * reader.choose("the text speaks of base 2, so \\log may not be natural")

    def applied(argument: Term) -> Term:
        term = node(op, argument, *base)
        return term if power is None else term**power

    following = nodes[at + 1]
    if not following.is_bracket(*ROUND):
        return bare_argument(reader, nodes, at, applied)
    doubt = f"the power in {tex(nodes[at : at + 2])} is of the logarithm or of its argument"
    if following.sup and op == "log" and reader.choose(doubt):
        return applied(reader.enclosed(following)), at + 2
    return reader.scripted(applied(reader.enclosed(following.bare)), following), at + 2


def _is_altered(head: Node) -> bool:
    r"""As \log_+, \log', \log^* and the \exp_x of a manifold."""
    is_marked = tex(head.sup or ()) in ("+", "*", r"\prime") or tex(head.sub or ()) == "+"
    return (is_marked and head.text in ("log", "ln")) or (head.text == "exp" and bool(head.sub))


def _stops(nodes: Nodes, at: int, head: Node) -> bool:
    """Whether an argument without brackets must end here, as in \\log m \\log k."""
    if at >= len(nodes) or not nodes[at].starts_operand:
        return True
    part = nodes[at]
    is_alike = part.text == head.text or any({part.text, head.text} <= kin for kin in _KINDRED)
    return (part.kind == "op" and is_alike) or probability.kind_of(part) not in (None, "indicator")


def bare_argument(
    reader: "Reader", nodes: Nodes, at: int, applied: Callable[[Term], Term]
) -> "Factor":
    """An argument without brackets may end after any of: one factor, a product, a quotient."""
    first, end = reader.factor(nodes, at + 1)
    ends, factors = [end], [first]
    while not _stops(nodes, end, nodes[at]):
        factor, end = reader.factor(nodes, end)
        factors.append(factor)
    ends = [end, *ends] if len(factors) > 1 else ends
    while end < len(nodes) and nodes[end].is_sign("/") and not _stops(nodes, end + 1, nodes[at]):
        end += 1
        while not _stops(nodes, end, nodes[at]):
            end = reader.factor(nodes, end)[1]
    is_quotient = end > ends[0]
    ends = [end, *ends] if is_quotient else ends
    doubt = f"it is unclear where the argument ends in {tex(nodes[at:end])}"
    is_mean = probability.kind_of(nodes[at]) and re.match(
        r"\d|\\frac\{\d", tex(nodes[at + 1 : at + 2])
    )
    option = 0 if is_mean else reader.choose(doubt, len(ends))  # nobody takes the mean of 1/n
    if is_quotient and not option:
        return applied(reader.product(nodes[at + 1 : end])), end
    return applied(first if option == len(ends) - 1 else mul_all(factors)), ends[option]


def _extreme(reader: "Reader", op: str, head: Node, listed: Node) -> Term:
    if head.has_scripts or not listed.is_bracket(*ROUND):
        raise Unread(f"{tex([head])} needs its arguments in brackets")
    items = by_commas(listed.inside)
    is_set = any(part.is_sign(":", r"\dots") or part.kind == "relation" for part in listed.inside)
    if len(items) == 3 and tex(items[1]) == r"\dots" and reader.setting.opaque:
        with suppress(Unread):
            entries = dots.listed(*map(reader.expression, items[::2])).args
            return reader.scripted(node("sup" if op == "max" else "inf", *entries), listed)
    if is_set or len(items) < 2:
        return reader.scripted(reader.opaque((head, listed.bare)), listed)
    return reader.scripted(Term(op, map(reader.expression, items)), listed)


def _unknown_function(reader: "Reader", nodes: Nodes, at: int) -> "Factor":
    following = nodes[at + 1]
    if following.is_bracket(*ROUND):
        try:
            value = reader.unspecified(nodes[at : at + 1], [reader.expression(following.inside)])
        except Unread:
            value = reader.opaque((nodes[at], following.bare))
        return reader.scripted(value, following), at + 2
    end = at + 2
    while end < len(nodes) and (following.kind == "op" or not _stops(nodes, end, nodes[at])):
        end += 1
    if following.is_sign("+", "-") or (end < len(nodes) and nodes[end].is_sign("/")):
        return reader.rest_of_term(nodes, at)
    return reader.opaque(nodes[at:end]), end


def application(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    """A letter and a bracket as the value of a function; None where they are a product."""
    head = nodes[at]
    if at + 1 == len(nodes) or not nodes[at + 1].is_bracket("(", "[", r"\{"):
        is_bare = head.text in BY_LATEX_CALL and head.kind == "word" and not head.has_scripts
        if is_bare and at + 1 < len(nodes) and nodes[at + 1].starts_operand:
            op = BY_LATEX_CALL[head.text].op
            return bare_argument(reader, nodes, at, lambda argument: node(op, argument))
        return None
    bracket = nodes[at + 1]
    if _is_order(reader, head, bracket):
        return reader.scripted(_order(reader, head, bracket), bracket), at + 2
    if value := _called(reader, head, bracket) or _special(reader, head, bracket):
        return reader.scripted(value, bracket), at + 2
    if not is_applied(reader, head, bracket):
        return None
    if reader.setting.opaque:
        above = solid(bracket.sup or ())
        is_marked = above and above[0].kind == "sign" and not above[0].is_sign("+", "-", r"\top")
        if (is_marked and tex(above) != r"\odot2") or tex(bracket.sub or ()) not in ("", "+"):
            return _entry_of_value(reader, head, bracket), at + 2
        try:
            value = _in_draft(reader, head, bracket)
        except Unread:
            value = reader.opaque((head, bracket.bare), nonnegative=head.text == "KL")
        return reader.scripted(value, bracket), at + 2
    suffix, exponent = names.marks(head)
    if head.text in reader.bound or letters(head.sub or ()) & set(reader.bound):
        indices = [reader.bound[name] for name in reader.bound if name in letters([head])]
        slots = dict.fromkeys(reader.bound, "")
        name = re.sub(r"\W", "", tex([replace(head, sup=None)], slots)) + suffix or "apply"
    else:
        indices, name = [], names.flat_name(names.named(reader, head, suffix))
    arguments = [reader.expression(part) for part in by_commas(bracket.inside)]
    if bracket.text == "[" and not exponent and len(arguments) == 1 and not indices:
        return reader.scripted(var(name)[arguments[0]], bracket), at + 2
    if exponent and not re.fullmatch(r"\d+", tex(exponent)):
        raise Unread(f"{tex([head])} may be a power, an inverse or a derivative")
    value = reader.raised(Term("call", (var(name), *indices, *arguments)), exponent)
    is_derivative = len(arguments) == 1 and head.text in "fg" and bracket.text == "("
    value = (is_derivative and calculus.primed(reader, head, arguments[0])) or value
    return reader.scripted(value, bracket), at + 2


def combined(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    r"""(f - g)(x) and (f \circ g)(x) are values, and no products."""
    whole, point = nodes[at], nodes[at + 1 : at + 2]
    if not (reader.setting.opaque and whole.is_bracket("(", "[") and point):
        return None
    inside = solid(whole.inside)
    if not (point[0].is_bracket("(") and is_argument_list(point[0]) and letters(inside)):
        return None
    heads = [part for part in inside if part.kind != "sign"]
    are_functions = all(
        part.kind == "letter" and not operators.is_number(reader, part)
        and (FUNCTION_LETTER.fullmatch(part.text) or part.text in reader.setting.functions)
        for part in heads
    )  # fmt: skip
    is_sum = all(part.is_sign("+", "-") for part in inside[1::2]) and inside[::2] == tuple(heads)
    if are_functions and is_sum and heads[1:] and not whole.has_scripts:
        values = [(part, point[0].bare) if part in heads else (part,) for part in inside]
        return reader.scripted(reader.expression(sum(values, ())), point[0]), at + 2
    is_joined = any(part.is_sign(r"\circ", r"\star", "*") and not part.spelling for part in inside)
    if is_joined or tex(whole.sup or ()).startswith(r"\prime") or (are_functions and heads):
        with suppress(Unread):
            value = reader.unspecified((whole,), [reader.expression(point[0].inside)])
            return reader.scripted(value, point[0]), at + 2
    return None


def indicator_at(reader: "Reader", one: Node, point: Node) -> Term | None:
    """1_A(x) is a value, and no multiple of x."""
    is_a_set = one.text == "1" and not one.sup and has_matrix(one.sub or ())
    if not (is_a_set and point.is_bracket("(")):
        return None
    if not (is_argument_list(point) or set() < letters(point.inside) <= set("xyz")):
        return None
    if any(part.kind == "relation" for part in walk(one.sub or ())):
        return None
    value = reader.unspecified((one,), [reader.expression(point.inside)])
    return reader.scripted(node("indicator", node("gt", value, 0)), point)


def without_idle_signs(nodes: Nodes) -> Nodes:
    r"""An O(.) has either sign, so \pm O(g) is + O(g). A comma after the last dots ends nothing."""
    if tex(nodes[-3:]) == r"+\dots,":
        nodes = nodes[:-1]
    return tuple(
        replace(part, text="+", spelling="+")
        if part.is_sign(r"\pm") and re.match(r"(O|o|\\mathcal\{O\})\(", tex(nodes[k + 1 : k + 3]))
        else part
        for k, part in enumerate(nodes)
    )


def _is_order(reader: "Reader", head: Node, bracket: Node) -> bool:
    is_order = words.ORDERS.fullmatch(head.text) and bracket.text in "([" and not head.sup
    return bool(is_order) and reader.setting.opaque


def _order(reader: "Reader", head: Node, bracket: Node) -> Term:
    """O(g) and o(g) are |g| times a quantity that is not given."""
    if (head.text.startswith("O") or head.text == "o") and not head.sub:
        with suppress(Unread):
            size = node("abs", reader.expression(bracket.inside))
            return reader.hidden_constant(tex([head]), bracket.inside) * size
    return reader.hidden_constant(tex([head]) + "(...)", bracket.inside)


def _in_draft(reader: "Reader", head: Node, bracket: Node) -> Term:
    """The value of the author's own function, if its arguments can be read."""
    items, pattern = separated(reader, bracket)
    is_of_sets = any(
        part.text.endswith(("cal", "scr")) or part.text in reader.setting.sets
        for item in items
        if len(item) > 1 and not any(part.kind == "bracket" for part in item)
        for part in item
    )
    if is_of_sets or head.text in _OF_LAWS:
        raise Unread(f"{tex([head])} is not a function of numbers")
    arguments = [_argument(reader, item) for item in items]
    if pattern:  # the \pi of D(p \| \pi) is a law
        arguments = [var(a.value) if a.op == "const" else a for a in arguments]
        return reader.unspecified((head, pattern), arguments)
    suffix, exponent = names.marks(head)
    is_power = tex(exponent).isdigit() and head.text not in reader.setting.iterates
    is_power |= tex(exponent) in linear.TRANSPOSES
    if bracket.text == "(" and len(exponent) == 1 and _is_numbering(exponent[0]):
        family = replace(head, sup=(*solid(head.sup or ())[:-1], emptied(exponent[0])))
        number = reader.expression(exponent[0].inside)
        return reader.unspecified((family, emptied(bracket.bare)), [number, *arguments])
    if bracket.text != "(" or (exponent and not is_power):
        return reader.unspecified((head, emptied(bracket.bare)), arguments)
    if len(arguments) == 1 and (value := calculus.primed(reader, head, arguments[0])):
        return value
    function = names.named(reader, head, suffix)
    if function in reader.bound.values():
        function, arguments = reader.symbol("#1(#2)"), [function, *arguments]
    elif function.op == "const":
        function = var(function.value + "_of")
    elif "prime" in suffix:
        reader.hedges.add(f"{operators.symbol(head)} may be a derivative")
    return reader.raised(called(function, arguments), exponent)


def _argument(reader: "Reader", item: Nodes) -> Term:
    r"""The pair in \ell((x, y), h) is a function of its members, so a definition can reach them."""
    [first, *rest] = solid(item) or (None,)
    if first and not rest and first.is_bracket("(") and not first.has_scripts:
        members = by_commas(grouped(first.inside, reader.choices, is_list=True))
        if len(members) > 1 and all(len(m) == 1 and m[0].kind == "letter" for m in members):
            return reader.unspecified((emptied(first),), [*map(reader.expression, members)])
    return reader.expression(item)


def _entry_of_value(reader: "Reader", head: Node, bracket: Node) -> Term:
    """f(x)_i depends on x and on i."""
    below = by_commas(solid(bracket.sub or ()))
    is_counted = all(len(item) == 1 and item[0].kind in ("letter", "digit") for item in below)
    if is_counted and not bracket.sup and not linear.is_transposed(head):
        with suppress(Unread):
            items, pattern = separated(reader, bracket)
            slot = replace(pattern or emptied(bracket.bare), sub=emptied(bracket).inside)
            return reader.unspecified((head, slot), [*map(reader.expression, [*items, *below])])
    return reader.opaque((head, bracket))


def _is_numbering(above: Node) -> bool:
    """As in f^{(k-1)}(x): an order or a round, which is then one more argument."""
    inside = solid(above.inside) if above.is_bracket("(") and not above.has_scripts else ()
    is_count = (p.kind in ("letter", "digit") or p.is_sign("+", "-") for p in inside)
    return bool(inside) and all(is_count) and not inside[-1].is_sign("+", "-")


def _special(reader: "Reader", head: Node, bracket: Node) -> Term | None:
    """The functions whose names an author may also take for their own."""
    name = head.text
    if head.sub or operators.is_number(reader, head) or name in reader.factors:
        return None
    if name not in (*_TRACES, *_DEVIATIONS, "Cov", "cov", "kl", "Gamma", "Phi", "psi", "Psi"):
        return None
    exponent = solid(head.sup or ())
    items = parted(bracket.inside) if name == "kl" else by_commas(bracket.inside)
    is_of_a_vector = name in ("Cov", "cov") and len(items) == 1 and reader.setting.opaque
    wanted = 2 if name in ("Cov", "cov", "kl") and not is_of_a_vector else 1
    is_said = name in reader.setting.special or (name == "Phi" and not reader.setting.opaque)
    if len(items) != wanted or (name in ("Phi", "psi", "Psi") and not is_said):
        return None
    if name in _DEVIATIONS and not (reader.setting.opaque and reader.measure is None):
        return None
    if (exponent and not tex(exponent).isdigit()) or (bracket.text != "(" and head.kind != "word"):
        return None
    try:
        arguments = [reader.expression(item) for item in items]
    except Unread:
        return None
    if name in _TRACES:
        value = marks.marked(marks.TRACE, *arguments)
    elif name in _DEVIATIONS:
        value = node("sqrt", node("variance", *arguments))
    elif is_of_a_vector:
        centred = marks.marked(marks.IS_VECTOR, *arguments) - node("expect", *arguments)
        value = node("expect", centred * marks.marked(marks.TRANSPOSE, centred))
    elif name in ("Cov", "cov"):
        first, second = (node("expect", part) for part in arguments)
        value = node("expect", mul_all(arguments)) - first * second
    else:
        op, meaning = _SPECIAL[name]
        value = Term(op, arguments)
        reader.remarks.add(f"{name} as {meaning}")
    return reader.raised(value, exponent)


def _called(reader: "Reader", head: Node, bracket: Node) -> Term | None:
    """A built-in function that is one only before a bracket, and if it is no declared symbol."""
    spelling = BY_LATEX_CALL.get(head.text)
    if spelling is None or head.sup:
        return None
    if spelling.branches:
        below = tex(head.sub or ())
        if below not in map(str, spelling.branches):
            return None
        is_default = below == str(spelling.branches[0])
        branch = [] if is_default else [reader.expression(head.sub or ())]
        return node(spelling.op, reader.expression(bracket.inside), *branch)
    is_taken = operators.is_number(reader, head)
    items = by_commas(bracket.inside)
    fewest, most = FUNCTIONS[spelling.op]
    if head.sub or is_taken or not fewest <= len(items) <= most:
        return None
    return Term(spelling.op, map(reader.expression, items))
