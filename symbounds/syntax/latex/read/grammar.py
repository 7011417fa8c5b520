"""The meaning of a run of nodes: sums, products and their factors."""

import re
from dataclasses import replace
from fractions import Fraction

from symbounds.kernel.terms import E, Term, add_all, literal, mul_all, node, num, var
from symbounds.syntax.latex.read import binders, functions, logic, names, operators, probability
from symbounds.syntax.latex.read.context import Context
from symbounds.syntax.latex.read.grouping import grouped, is_sum
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    OutOfScope,
    Unread,
    describe,
    solid,
    split,
    tex,
)
from symbounds.syntax.spellings import Layout, by_latex_sign

MAX_FACTORS = 500
Factor = tuple[Term, int]  # with the position after it
_LATTICE = by_latex_sign(Layout.SET)
_ENCLOSED = by_latex_sign(Layout.FENCE)
_PAIRS = {"()", "[]", r"\{\}", "{}", "||", r"\|\|", r"\lfloor\rfloor", r"\lceil\rceil"}
_PAIRS |= {r"\langle\rangle"}
_NOT_OF_NUMBERS = (r"\nabla", r"\partial", r"\circ", r"\otimes", r"\odot")
_VECTOR = re.compile(r"(?!(?:E|P|I|1)(?:bold|bm)$).+(bold|bm|vec)(hat|bar|tilde)*")


class Reader(Context):
    def formula(self, nodes: Nodes) -> Term:
        return logic.formula(self, nodes)

    def expression(self, nodes: Nodes) -> Term:
        nodes = grouped(nodes, self.choices)
        if not nodes:
            raise Unread("a term is missing")
        sides = split(nodes, lambda part: part.is_sign(r"\over"))
        if len(sides) == 2:
            return self.expression(sides[0]) / self.expression(sides[1])
        if any(part.is_sign(r"\choose") for part in nodes):
            return self.opaque(nodes)
        pieces = split(nodes, lambda part: part.is_sign(*_LATTICE))
        sums = any(is_sum(piece) for piece in pieces) and len(pieces) > 1
        if sums and not self.choose(f"it is unclear what \\wedge or \\vee joins in {tex(nodes)}"):
            return self.lattice(nodes)
        return add_all(self.signed(term) for term in binders.summands(self, nodes))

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
        runs: list[tuple[str, list[Term]]] = [("*", [])]
        at = 0
        while at < len(nodes) or not runs[-1][1]:
            if sum(len(run) for _, run in runs) > MAX_FACTORS:
                raise Unread(f"a product has more than {MAX_FACTORS} factors")
            if runs[-1][1] and nodes[at].is_sign("*", "/") and not nodes[at].has_scripts:
                operators.refuse_convolution(self, nodes[at - 1 : at + 2])
                runs.append((nodes[at].text, []))
                at += 1
            else:
                term, at = self.factor(nodes, at)
                runs[-1][1].append(term)
        return self.quotient(runs, nodes)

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
                term = self.opaque((*nodes[at:end], nodes[end].bare), nonnegative=True)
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
        if first.kind == "op":
            read = binders.binder if binders.binds(first) else functions.function
            return read(self, nodes, at)
        if first.is_sign(r"\int"):
            return self.rest_of_term(nodes, at)
        if first.kind == "digit":
            return self.number(nodes, at)
        if first.kind == "command" and first.text == r"\frac":
            if found := functions.derivative(self, nodes, at):
                return found
            if not self.is_matrix(first.inside):
                return self.enclosed(first), at + 1
        operators.refuse_leibniz(self, nodes, at)
        if end := self.end_of_vectors(nodes, at):
            is_open = operators.may_reach_on(self, nodes[at:end])
            return self.rest_of_term(nodes, at) if is_open else (self.opaque(nodes[at:end]), end)
        if first.kind in ("letter", "word") and (found := functions.application(self, nodes, at)):
            return found
        operators.refuse_as_factor(self, nodes, at)
        is_name = first.kind in ("letter", "word")
        return self.letter(first) if is_name else self.enclosed(first), at + 1

    def number(self, nodes: Nodes, at: int) -> Factor:
        text = nodes[at].text
        term = num(int(text)) if text.isdigit() else Term("num", (), Fraction(text), text)
        rest = nodes[at + 1 : at + 4]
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
        suffix, exponent = names.marks(letter)
        below = tex(letter.sub or ())
        if below == "+" or tex(exponent) == "+":
            doubt = f"{tex([letter])} is a positive part or a name"
            if not self.choose(doubt):
                inner = replace(letter, sub=None) if below == "+" else replace(letter, sup=None)
                if below == "+" and exponent:
                    raise Unread(doubt)
                return node("max", self.letter(inner), 0)
            if below != "+":
                suffix, exponent = suffix + "plus", ()
        if len(exponent) == 1 and exponent[0].is_bracket("(") and not exponent[0].has_scripts:
            label = solid(exponent[0].inside)
            is_label = not is_sum(label) and not any(part.is_sign("/") for part in label)
            if letter.text not in ("e", "erm") and (is_label or self.setting.opaque):
                if self.setting.opaque or len(label) > 1 or label[0].text in self.bound:
                    return self.opaque((letter,))
                if self.choose(f"{tex([letter])} is a power or a name"):
                    return names.named(self, letter, f"{suffix}_{label[0].text}")
        if len(exponent) == 1 and letter.text not in ("e", "erm") and _is_no_power(exponent[0]):
            return self.opaque((letter,))
        if len(exponent) == 1 and exponent[0].is_sign("-", r"\pm"):
            return self.opaque((letter,))
        if self.is_labelled(letter, exponent):
            return self.opaque((letter,))
        return self.raised(names.named(self, letter, suffix), exponent)

    def is_labelled(self, letter: Node, above: Nodes) -> bool:
        """Whether a superscript is no power: the policy of V^\\pi, or the round of x^{k+1}."""
        setting = self.setting
        if not (above and setting.opaque) or letter.text in ("e", "erm", *setting.numbers):
            return False
        is_policy = len(above) == 1 and re.fullmatch("pi(hat|bar|tilde)?", above[0].text)
        return bool(is_policy) or (letter.text in setting.iterates and tex(above) != "2")

    def raised(self, base: Term, exponent: Nodes) -> Term:
        if not exponent:
            return base
        power = self.expression(exponent)
        return node("exp", power) if base is E else base**power

    def scripted(self, term: Term, part: Node) -> Term:
        """A term with the scripts of the node that ends it."""
        above, below = solid(part.sup or ()), solid(part.sub or ())
        if part.kind == "bracket" and tex(below) == "+":
            term, below = node("max", term, 0), ()
        elif part.kind == "bracket" and tex(above) == "+":
            term, above = node("max", term, 0), ()
        if below or (above and above[0].kind == "sign" and not above[0].is_sign("+", "-")):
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
            return self.scripted(logic.cases(self, part), part)
        if part.kind not in ("bracket", "group", "command"):
            raise Unread(describe(part))
        if part.is_bracket(r"\llbracket") and logic.has_relation(part.inside):
            return self.scripted(node("indicator", self.formula(part.inside)), part)
        if part.kind == "bracket" and part.text + part.spelling not in _PAIRS:
            raise Unread(f"the brackets of {tex([part])} do not match")
        if part.is_bracket(r"\{") and logic.has_relation(part.inside):
            raise OutOfScope("a set is not a number")
        if part.is_bracket(r"\|") or (part.is_bracket("|") and self.is_no_number(part)):
            return self.raised(self.norm(replace(part, sup=None)), solid(part.sup or ()))
        if part.is_bracket(r"\langle") or (part.kind == "command" and part.text not in _COMMANDS):
            return self.raised(self.opaque((replace(part, sup=None),)), solid(part.sup or ()))
        if self.setting.opaque and tex(part.sub or ()) not in ("", "+"):
            return self.opaque((part,))
        term = self.expression(part.inside)
        if part.text == r"\frac":
            term = term / self.expression(part.parts[1])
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

    def norm(self, part: Node) -> Term:
        if self.setting.opaque or part.text == "|":
            return self.opaque((part,), nonnegative=True)
        kind = names.as_word(solid(part.sub)) if part.sub else ""
        if kind is None:
            raise Unread(f"cannot tell what the script of {tex([part])} means")
        head = var(f"norm_{kind}" if kind else "norm")
        return Term("call", (head, self.expression(part.inside)))

    def is_no_number(self, bars: Node) -> bool:
        """Whether |...| is the size of a set or the length of a vector."""
        if not self.setting.opaque:
            return False
        inside = solid(bars.inside)
        is_set = len(inside) == 1 and (
            inside[0].is_bracket(r"\{") or inside[0].text.endswith(("cal", "scr"))
            or (inside[0].text in self.setting.sets and inside[0].text not in self.setting.numbers)
        )  # fmt: skip
        joined = any(part.is_sign(r"\cap", r"\cup") or part.text == r"\setminus" for part in inside)
        return is_set or joined or bool(bars.sub) or bool(self.vectors_in(inside))

    def is_matrix(self, nodes: Nodes) -> bool:
        """Whether a sum has matrices for terms, of which exp and roots obey other laws."""
        capitals = [
            part.text
            for part in nodes
            if part.kind == "letter" and part.text[0].isupper() and self.setting.opaque
            if part.text not in self.setting.numbers
        ]
        is_bold = any(map(_VECTOR.fullmatch, capitals))
        is_scalar = any(tex(part.sup or ()) in (r"\top", "T") for part in nodes)
        return not is_scalar and (is_bold or len({*capitals} & {*self.setting.vectors}) > 1)

    def end_of_vectors(self, nodes: Nodes, at: int) -> int:
        """Where a product ends whose factors are not all numbers; 0 if they are."""
        end = at
        while end < len(nodes) and end - at < 50:
            part = nodes[end]
            if part.kind == "op" or part.is_sign("/", "+", "-") or probability.kind_of(part):
                break
            end += 1
        found = self.vectors_in(nodes[at:end])
        return end if "" in found or len(found) > 1 else 0

    def vectors_in(self, nodes: Nodes) -> set[str]:
        """The letters that the draft also uses as vectors, and "" if something here must be one."""
        found = set()
        for k, part in enumerate(nodes):
            above = tex(part.sup or ())
            followed = k + 1 < len(nodes) and nodes[k + 1].kind == "letter"
            transposed = above in (r"\top", r"\mathsf{T}", r"\mathrm{T}", r"\dagger") or (
                above == "T" and followed and self.setting.opaque
                and part.text not in self.setting.numbers and "T" not in self.setting.numbers
                and (part.kind == "bracket" or len(part.text) == 1)
            )  # fmt: skip
            inner = (*(part.parts if part.text in _COMMANDS else ()), part.sup or ())
            if transposed or part.is_sign(*_NOT_OF_NUMBERS) or any(map(self.is_matrix, inner)):
                found.add("")
            elif part.kind == "letter" and part.text not in self.setting.numbers and (
                part.text + "_" * bool(part.sub) in self.setting.vectors
            ):  # fmt: skip
                found.add(part.text + tex(part.sub or ()))
            elif part.kind == "letter" and self.setting.opaque and _VECTOR.fullmatch(part.text):
                found |= set() if part.text in self.setting.numbers else {""}
            elif part.is_bracket("(", "[") and not (k and nodes[k - 1].kind in ("letter", "word")):
                found |= self.vectors_in(solid(part.inside))
        return found


_COMMANDS = (r"\frac", r"\sqrt")


def _is_no_power(above: Node) -> bool:
    """As the superscripts of x^{[k]}, x^{\\mathrm{a}} and the falling x^{\\underline{k}}."""
    if above.kind == "letter":
        return above.spelling.startswith((r"\mathrm", r"\mathsf", r"\mathtt", r"\underline"))
    return above.is_bracket("[", r"\{") and not is_sum(above.inside)
