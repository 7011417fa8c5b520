"""The meaning of a run of nodes: sums, products and their factors."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from symbounds.kernel.terms import E, Term, add_all, literal, mul_all, node, num
from symbounds.syntax.latex.read import (
    binders,
    calculus,
    dots,
    functions,
    gradients,
    grids,
    integrals,
    linear,
    logic,
    marks,
    matrices,
    names,
    operators,
    probability,
    tensors,
)
from symbounds.syntax.latex.read.bound import binds
from symbounds.syntax.latex.read.context import BOLD, Context
from symbounds.syntax.latex.read.grouping import grouped, is_sum
from symbounds.syntax.latex.read.nodes import (
    OF_SETS,
    Node,
    Nodes,
    OutOfScope,
    Unread,
    describe,
    emptied,
    letters,
    solid,
    split,
    tex,
)
from symbounds.syntax.latex.read.vocabulary import OF_EVENTS
from symbounds.syntax.spellings import Layout, by_latex_sign

MAX_FACTORS = 500
Factor = tuple[Term, int]  # with the position after it
_LATTICE = by_latex_sign(Layout.SET)
_REMAINDER = re.compile(r"\b(terms?|const\w*)\b")  # words for a quantity that may differ each time
_ENCLOSED = by_latex_sign(Layout.FENCE)
_PAIRS = {"()", "[]", r"\{\}", "{}", "||", r"\|\|", r"\lfloor\rfloor", r"\lceil\rceil"}
_PAIRS |= {r"\langle\rangle"}


class Reader(Context):
    def formula(self, nodes: Nodes) -> Term:
        return logic.formula(self, nodes)

    def expression(self, nodes: Nodes) -> Term:
        nodes = grouped(nodes, self.choices)
        if self.setting.opaque:
            nodes = functions.without_idle_signs(nodes)
        if not nodes:
            raise Unread("a term is missing")
        if self.setting.opaque and tex(nodes) in (r"\top", r"\bot"):  # the answers of a test
            return self.symbol(tex(nodes))
        sides = split(nodes, lambda part: part.is_sign(r"\over"))
        if len(sides) == 2:
            return self.expression(sides[0]) / self.expression(sides[1])
        sides = split(nodes, lambda part: part.is_sign(r"\choose"))
        if len(sides) == 2:
            return Term("binomial", map(self.expression, sides))
        pieces = split(nodes, lambda part: part.is_sign(*_LATTICE))
        sums = any(is_sum(piece) for piece in pieces) and len(pieces) > 1
        if sums and not self.choose(f"it is unclear what \\wedge or \\vee joins in {tex(nodes)}"):
            return self.lattice(nodes)
        is_dotted = any(part.is_sign(r"\dots") for part in nodes) and len(nodes) > 1
        try:
            return self.total(nodes)
        except Unread as error:
            if not (is_dotted and self.setting.opaque and str(error) == dots.LEFT_OUT):
                raise
            return self.opaque(nodes)

    def total(self, nodes: Nodes) -> Term:
        terms = [self.signed(term) for term in binders.summands(self, nodes)]
        if any(dots.DOTS in term.free and term not in (dots.DOTS, -dots.DOTS) for term in terms):
            raise Unread(dots.LEFT_OUT)
        if len(terms) > 1 and terms[-1] is dots.DOTS:
            series = dots.without_end(terms[:-1])
            if not (series or self.setting.opaque):
                raise Unread(dots.LEFT_OUT)
            terms = series or [*terms[:-1], self.hidden_constant(r"\dots", nodes[-1])]
        return add_all(dots.filled("sum", terms))

    def lattice(self, nodes: Nodes) -> Term:
        kinds = {_LATTICE[part.text] for part in nodes if part.is_sign(*_LATTICE)}
        if len(kinds) > 1:
            raise Unread(f"{tex(nodes)} mixes \\wedge and \\vee without brackets")
        pieces = split(nodes, lambda part: part.is_sign(*_LATTICE))
        return Term(kinds.pop(), [self.expression(piece) for piece in pieces])

    def signed(self, nodes: Nodes) -> Term:
        if len(nodes) > 9 and all(part.is_sign("+", "-") for part in nodes[:9]):
            raise Unread("signs follow each other with no terms between them")
        if nodes and nodes[0].is_sign("+", "-") and not nodes[0].has_scripts:
            term = self.signed(nodes[1:])
            return -term if nodes[0].text == "-" else term
        if any(part.is_sign(*_LATTICE) for part in nodes):
            if any(part.kind == "op" for part in nodes[:-2]) and self.choose(
                f"it is unclear what \\wedge or \\vee joins in {tex(nodes)}"
            ):
                return self.lattice_in_operator(nodes)
            return self.lattice(nodes)
        return self.product(nodes)

    def lattice_in_operator(self, nodes: Nodes) -> Term:
        """\\log a \\vee b as \\log(a \\vee b)."""
        first = next(k for k, part in enumerate(nodes) if part.is_sign(*_LATTICE))
        starts = [k + 1 for k in range(first - 1) if nodes[k].kind == "op"]
        if not starts or nodes[starts[-1]].kind == "bracket":
            return self.lattice(nodes)
        rest = Node("bracket", "(", nodes[0].token, (nodes[starts[-1] :],), spelling=")")
        return self.product((*nodes[: starts[-1]], rest))

    def product(self, nodes: Nodes) -> Term:
        """Runs of juxtaposed factors, joined by dots and slashes."""
        if len(nodes) == 1 and nodes[0].is_sign(r"\dots") and not nodes[0].has_scripts:
            return dots.DOTS
        if whole := matrices.entrywise(self, nodes) or matrices.bulleted(self, nodes):
            return whole
        if whole := calculus.evaluated(self, nodes) or grids.single(self, nodes):
            return whole
        runs: list[tuple[str, list[Term]]] = [("*", [])]
        at = 0
        while at < len(nodes) or not runs[-1][1]:
            if sum(len(run) for _, run in runs) > MAX_FACTORS:
                raise Unread(f"a product has more than {MAX_FACTORS} factors")
            if runs[-1][1] and tex(nodes[at : at + 2]) == "//" and self.setting.opaque:
                whole, at = self.floored(runs, nodes, at)
                runs = [("*", [whole])]
            elif runs[-1][1] and nodes[at].is_sign("*", "/") and not nodes[at].has_scripts:
                operators.refuse_convolution(self, nodes[at - 1 : at + 2])
                runs.append((nodes[at].text, []))
                at += 1
            elif at < len(nodes) and nodes[at].is_sign(r"\dots") and not nodes[at].has_scripts:
                runs[-1][1].append(dots.DOTS)
                at += 1
            else:
                term, at = self.factor(nodes, at)
                runs[-1][1].append(term)
        if any(dots.DOTS in run for _, run in runs):
            if any(sign == "/" for sign, _ in runs):
                raise Unread(dots.LEFT_OUT)
            return mul_all(dots.filled("product", [factor for _, run in runs for factor in run]))
        if any(part.is_sign("*") and part.spelling == r"\cdot" for part in nodes):
            self.dotted.update((left[-1], right[0]) for (_, left), (_, right) in pairwise(runs))
        return self.quotient(runs, nodes)

    def floored(self, runs: list[tuple[str, list[Term]]], nodes: Nodes, at: int) -> Factor:
        """The a // b of programs. Where b is more than one factor, its end is open."""
        below, end = self.factor(nodes, at + 2)
        if end < len(nodes) or any(dots.DOTS in run for _, run in runs):
            raise Unread(f"it is unclear where a denominator ends in {tex(nodes)}")
        self.remarks.add("// as a quotient that is rounded down")
        return node("floor", self.quotient(runs, nodes) / below), end

    def quotient(self, runs: list[tuple[str, list[Term]]], nodes: Nodes) -> Term:
        factors: list[Term] = []
        divided = False
        for k, (sign, run) in enumerate(runs):
            if sign == "*":
                factors, divided = factors + run, False
                continue
            doubt = f"it is unclear where a denominator ends in {tex(nodes)}"
            size = 1 if len(run) > 1 and self.choose(doubt + " " * k) else len(run)
            below = mul_all(run[:size])
            if divided and self.choose(f"{tex(nodes)} divides twice" + " " * k):
                top, bottom = factors[0].args
                factors = [top / (bottom / below), *run[size:]]
            else:
                factors = [mul_all(factors) / below, *run[size:]]
            divided = size == len(run)
        return mul_all(factors)

    def factor(self, nodes: Nodes, at: int) -> Factor:
        if at >= len(nodes):
            raise Unread(f"a term is missing after {tex(nodes)}" if nodes else "a term is missing")
        first = nodes[at]
        if first.is_sign("+", "-") and not first.has_scripts:
            term, end = self.factor(nodes, at + 1)
            return (-term if first.text == "-" else term), end
        term, end = self.unsigned(nodes, at)
        while end < len(nodes) and nodes[end].is_sign("!", r"\%"):
            if nodes[end].text == "!":
                is_double = end + 1 < len(nodes) and nodes[end + 1].is_sign("!")
                end += is_double
                if is_double or first.kind == "op":
                    term = self.opaque((*nodes[at:end], nodes[end].bare), nonnegative=True)
                else:
                    term = node("factorial", term)
            elif first.kind != "digit" and end + 1 < len(nodes) and nodes[end + 1].starts_operand:
                raise Unread(f"the % of {tex(nodes)} may be a remainder")
            else:
                term = term / 100
            term, end = self.scripted(term, nodes[end]), end + 1
        return term, end

    def unsigned(self, nodes: Nodes, at: int) -> Factor:
        first = nodes[at]
        if found := probability.operator(self, nodes, at) or functions.spelled_out(self, nodes, at):
            return found
        is_det = first.text == "det" and not first.has_scripts and at + 1 < len(nodes)
        if is_det and (value := grids.determinant(self, nodes[at + 1])):
            return value, at + 2
        if found := matrices.of_a_matrix(self, nodes, at) or functions.combined(self, nodes, at):
            return found
        if first.kind == "op":
            read = binders.binder if binds(first) else functions.function
            return read(self, nodes, at)
        if first.is_sign(r"\int"):
            return integrals.as_a_sum(self, nodes, at) or calculus.integral(self, nodes, at)
        if first.kind == "digit":
            return self.number(nodes, at)
        if first.kind == "command" and first.text == r"\frac":
            return calculus.derivative(self, nodes, at) or (self.enclosed(first), at + 1)
        operators.refuse_leibniz(self, nodes, at)
        if found := linear.other_product(self, nodes, at):
            return found
        if first.is_sign(r"\nabla", r"\partial"):
            return gradients.expanded(self, nodes, at) or linear.nabla(self, nodes, at)
        if first.kind in ("letter", "word") and (found := functions.application(self, nodes, at)):
            return found
        if operators.may_act_on_next(self, nodes, at):
            return operators.acting(self, nodes, at)
        is_name = first.kind in ("letter", "word")
        return self.letter(first) if is_name else self.enclosed(first), at + 1

    def number(self, nodes: Nodes, at: int) -> Factor:
        text = nodes[at].text
        term = num(int(text)) if text.isdigit() else Term("num", (), Fraction(text), text)
        rest = nodes[at + 1 : at + 4]
        if nodes[at].sub and text in ("0", "1") and self.setting.opaque:
            if rest and (value := functions.indicator_at(self, nodes[at], rest[0])):
                return value, at + 2
            return matrices.filled(self, nodes[at]), at + 1
        if nodes[at].has_scripts or not rest:
            return self.scripted(term, nodes[at]), at + 1
        if rest[0].kind == "digit":
            raise Unread(f"two numbers stand side by side: {text} and {rest[0].text}")
        mixed = re.fullmatch(r"\\frac\{(\d{1,9})\}\{(\d{1,9})\}", tex(rest[:1]))
        if mixed and text.isdigit() and int(mixed[1]) < int(mixed[2]):
            doubt = f"{text}{mixed[0]} is a product or a mixed number"
            if self.choose(doubt):
                return term + self.enclosed(rest[0]), at + 2
        return term, at + 1

    def letter(self, letter: Node) -> Term:
        if letter.text in ("const", "constant") and self.setting.opaque and not letter.has_scripts:
            return self.hidden_constant(letter.text, letter)
        suffix, exponent = names.marks(letter)
        below = tex(letter.sub or ())
        if below == "+" or tex(exponent) == "+":
            doubt = f"{tex([letter])} is a positive part or a name"
            if below != "+" and letter.text[0].isupper() and self.is_array(letter):
                return marks.marked(marks.IS_ARRAY, self.opaque((letter,)))  # a pseudoinverse
            is_name = below != "+" and letter.text in self.setting.successors
            if not (is_name or self.is_array(letter) or self.choose(doubt)):
                inner = replace(letter, sub=None) if below == "+" else replace(letter, sup=None)
                if below == "+" and exponent:
                    raise Unread(doubt)
                return node("max", self.letter(inner), 0)
            if below != "+":
                suffix, exponent = suffix + "plus", ()
        if len(exponent) == 1 and exponent[0].is_bracket("(") and not exponent[0].has_scripts:
            label = solid(exponent[0].inside)
            is_label = not is_sum(label) and not any(part.is_sign("/") for part in label)
            is_base = letter.text in ("e", "erm") and letter.text not in self.setting.numbered
            if not is_base and (is_label or self.setting.opaque):
                if self.setting.opaque or len(label) > 1 or label[0].text in self.bound:
                    return names.numbered(self, letter, suffix + "At", label)
                if self.choose(f"{tex([letter])} is a power or a name"):
                    return names.named(self, letter, f"{suffix}_{label[0].text}")
        if tex(exponent) in linear.TRANSPOSES:
            return self.raised(names.named(self, letter, suffix), exponent)
        if len(exponent) == 1 and letter.text not in ("e", "erm") and _is_no_power(exponent[0]):
            return self.opaque((letter,))
        if len(exponent) == 1 and exponent[0].is_sign("-", r"\pm", r"\bullet"):
            return self.opaque((letter,))
        if tex(exponent) == r"\odot2" and self.setting.opaque:
            return self.raised(names.named(self, letter, suffix), exponent)
        is_label = bool(exponent) and exponent[0].is_sign(r"\odot", r"\otimes", ",")
        if is_label or self.is_labelled(letter, exponent):
            if is_label or not self.setting.counts_above(letter):
                return self.opaque((letter,))
            term = names.numbered(self, letter, suffix + "Round", exponent)
            is_guess = letter.text not in self.setting.iterates
            if is_guess or (tex(exponent) not in ("0", "1") and not letters(exponent)):
                self.hedges.add(f"{tex([letter])} may be a power")
            if linear.may_transpose(self, exponent):
                return marks.marked(marks.TRANSPOSE_OR, names.named(self, letter, suffix), term)
            return term
        if suffix == "dagger" and self.setting.opaque:  # an adjoint or an inverse is no number
            return marks.marked(marks.IS_ARRAY, self.opaque((letter,)))
        if self.setting.opaque and _is_a_label(exponent):
            return self.opaque((letter,))
        return self.raised(names.named(self, letter, suffix), exponent)

    def is_labelled(self, letter: Node, above: Nodes) -> bool:
        """Whether a superscript is no power: the policy of V^\\pi, or the round of x^{k+1}."""
        setting = self.setting
        if not (above and setting.opaque) or letter.text in ("e", "erm", *setting.numbers):
            return False
        is_policy = len(above) == 1 and re.fullmatch("pi(hat|bar|tilde)?", above[0].text)
        if len(above) == 1 and letter.sub and BOLD.fullmatch(above[0].text):
            return True
        is_power = tex(above) in ("2", "-1", "1/2")
        return bool(is_policy) or (setting.counts_above(letter) and not is_power)

    def raised(self, base: Term, exponent: Nodes) -> Term:
        if not exponent:
            return base
        if tex(exponent) in linear.TRANSPOSES:
            return marks.marked(marks.TRANSPOSE, base)
        if square := matrices.entrywise_square(self, base, exponent):
            return square
        power = self.expression(exponent)
        if base is not E and base.names and linear.may_transpose(self, exponent):
            return marks.marked(marks.TRANSPOSE_OR, base, base**power)
        return node("exp", power) if base is E else base**power

    def scripted(self, term: Term, part: Node) -> Term:
        """A term with the scripts of the node that ends it."""
        above, below = solid(part.sup or ()), solid(part.sub or ())
        if part.kind == "bracket" and tex(below) == "+":
            term, below = node("max", term, 0), ()
        elif part.kind == "bracket" and tex(above) == "+":
            term, above = node("max", term, 0), ()
        if not below and (square := matrices.entrywise_square(self, term, above)):
            return square
        if below or (above and above[0].kind == "sign" and not above[0].is_sign("+", "-", r"\top")):
            raise Unread(f"cannot tell what the script of {tex([part])} means")
        return self.raised(term, above)

    def enclosed(self, part: Node) -> Term:
        """Looking ahead reads a bracket twice, which would double at each level of nesting."""
        key = id(part), tuple(self.bound)
        if key not in self.done:
            self.done[key] = part, self.read_enclosed(part)
        return self.done[key][1]

    def read_enclosed(self, part: Node) -> Term:
        if part.kind == "environment":
            if part.has_scripts and self.setting.opaque and not linear.is_transposed(part):
                return self.opaque((part,))
            return self.scripted(logic.cases(self, part), part)
        if part.kind == "text" and _REMAINDER.search(part.text) and self.setting.opaque:
            return self.hidden_constant(tex([part]), part)
        if part.kind not in ("bracket", "group", "command"):
            raise Unread(describe(part))
        if self.setting.opaque and _is_marked(part):
            return calculus.of_a_bracket(self, part) or self.opaque((part,))
        if part.is_bracket(r"\llbracket") and logic.has_relation(part.inside):
            return self.scripted(node("indicator", self.formula(part.inside)), part)
        if part.is_bracket(r"\lfloor") and part.spelling == r"\rceil" and self.setting.opaque:
            nearest = self.unspecified((emptied(part.bare),), [self.expression(part.inside)])
            return self.scripted(nearest, part)
        if part.kind == "bracket" and part.text + part.spelling not in _PAIRS:
            raise Unread(f"the brackets of {tex([part])} do not match")
        if part.is_bracket(r"\{") and logic.has_relation(part.inside):
            raise OutOfScope("a set is not a number")
        if part.is_bracket(r"\|") or (part.is_bracket("|") and tex(part.sub or ()) in marks.ORDERS):
            is_euclidean = tex(part.sub or ()) == "2" or not (part.sub or self.has_other_norms)
            if is_euclidean and (length := grids.length(self, part.inside)):
                return self.raised(length, solid(part.sup or ()))
            return linear.norm(self, part)
        if part.is_bracket("|") and self.is_no_number(part):
            size = self.opaque((replace(part, sup=None),), nonnegative=True)
            return self.raised(size, solid(part.sup or ()))
        if part.is_bracket(r"\langle"):
            return linear.inner_product(self, part)
        if part.text == r"\text" and _REMAINDER.search(tex([part])) and self.setting.opaque:
            return self.hidden_constant(tex([part]), part.inside)
        if part.text == r"\sqrt" and part.sub and _is_a_letter(part.inside):  # as in \sqrt d_i
            entry = replace(solid(part.inside)[0], sub=part.sub)
            part = replace(part, parts=((entry,), *part.parts[1:]), sub=None)
        if part.text == tensors.SQUARE:
            vector = marks.marked(marks.IS_VECTOR, self.expression(part.inside))
            return vector * marks.marked(marks.TRANSPOSE, vector)
        if part.kind == "command" and part.text not in _COMMANDS:
            return self.raised(self.opaque((replace(part, sup=None),)), solid(part.sup or ()))
        if self.setting.opaque and (element := matrices.entry_of(self, part)):
            return element
        if self.setting.opaque and (tex(part.sub or ()) not in ("", "+") or _is_tuple(part)):
            if tex(part.sup or ()) in linear.TRANSPOSES:
                return marks.marked(marks.TRANSPOSE, self.opaque((replace(part, sup=None),)))
            whole = self.opaque((part,))
            linear.note_length(self, part, whole)
            return marks.marked(marks.IS_ARRAY, whole) if "dagger" in tex(part.sup or ()) else whole
        term = self.expression(part.inside)
        if part.text == r"\frac":
            term = term / self.expression(part.parts[1])
        elif part.text == r"\binom":
            term = node("binomial", term, self.expression(part.parts[1]))
        elif part.text == r"\sqrt":
            term = self.root(term, part)
        elif part.text in _ENCLOSED:
            term = node(_ENCLOSED[part.text], term)
        return self.scripted(term, part)

    def root(self, term: Term, part: Node) -> Term:
        degree = self.expression(part.parts[1]) if len(part.parts) > 1 else num(2)
        if literal(degree) == 2:
            return node("sqrt", term)
        return term ** (1 / degree)

    def is_no_number(self, bars: Node) -> bool:
        """Whether |...| is the size of a set or the length of a vector."""
        if not self.setting.opaque:
            return False
        inside = solid(bars.inside)
        is_set = len(inside) == 1 and (
            inside[0].is_bracket(r"\{") or inside[0].text.endswith(("cal", "scr"))
            or (inside[0].text in self.setting.sets and inside[0].text not in self.setting.numbers)
        )  # fmt: skip
        joined = any(part.is_sign(*OF_SETS) or part.text in OF_EVENTS for part in inside)
        return is_set or joined or bool(bars.sub)


_COMMANDS = (r"\frac", r"\sqrt", r"\binom")


def _is_a_letter(nodes: Nodes) -> bool:
    return [(part.kind, part.has_scripts) for part in solid(nodes)] == [("letter", False)]


def _is_tuple(part: Node) -> bool:
    """A vector by its entries, or a bracket with a superscript that is no power."""
    inside, above = solid(part.inside), solid(part.sup or ())
    is_marked = bool(above) and above[0].is_sign("*", r"\star", r"\dagger", r"\odot", r"\otimes")
    is_listed = any(
        sign.is_sign(",") and not (before.kind == after.kind == "digit")
        for before, sign, after in zip(inside, inside[1:], inside[2:], strict=False)
    )
    is_round = part.is_bracket("(") or (part.is_bracket("[") and linear.is_transposed(part))
    return is_round and (is_listed or (is_marked and tex(above) != r"\odot2"))


def _is_marked(part: Node) -> bool:
    r"""The name (\star), the derivative (f/g)', or the count \binom{n}{\le k}."""
    if part.text == r"\binom":
        return any(own.kind == "relation" for own in part.parts[1])
    inside, above = solid(part.inside), solid(part.sup or ())
    is_name = bool(inside) and all(_is_a_star(own) for own in inside)
    return part.is_bracket("(") and (is_name or (bool(above) and above[0].is_sign(r"\prime")))


def _is_a_star(part: Node) -> bool:
    return part.is_sign("*", r"\star", r"\dagger") and not part.spelling


def _is_a_label(above: Nodes) -> bool:
    """As the superscripts of W^{a,b}, S^{-*} and L^{+/2}, which no number has."""
    if not above or any(part.kind in ("unknown", "relation") for part in above):
        return False
    is_listed = any(part.is_sign(",") for part in above) and above[0].kind != "digit"
    is_open = _is_a_star(above[-1]) or above[-1].is_sign("+", "-", r"\top")
    return is_listed or is_open or tex(above[:2]) == "+/"


def _is_no_power(above: Node) -> bool:
    """As the superscripts of x^{[k]}, x^{\\mathrm{a}} and the falling x^{\\underline{k}}."""
    if above.is_sign(r"\infty"):
        return True
    if above.kind == "letter":
        return above.spelling.startswith((r"\mathrm", r"\mathsf", r"\mathtt", r"\underline"))
    return above.is_bracket("[", r"\{") and not is_sum(above.inside)
