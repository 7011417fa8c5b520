"""Terms as boxes, in the written order and with the brackets that a reader needs."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence

from symbounds.errors import InputError
from symbounds.kernel.terms import ONE, OO, PI, E, Term, mul_all, num
from symbounds.syntax.latex.write import calculus, statements
from symbounds.syntax.latex.write.boxes import (
    Box,
    Height,
    atom,
    fenced,
    gap,
    joined,
    limits,
    parenthesized,
    row,
    script,
)
from symbounds.syntax.latex.write.metrics import SCRIPT_SCALE, THIN, math_width
from symbounds.syntax.latex.write.names import Notation
from symbounds.syntax.latex.write.shapes import (
    OPERATORS,
    Style,
    ends_in_operator,
    factors,
    is_name,
    is_short,
    split_sign,
    takes_slash,
    unfolded,
)
from symbounds.syntax.spellings import SPELLINGS, Layout, laid_out

_FENCES = {op: row.latex.split() for op, row in laid_out(Layout.FENCE).items()}
_BINOMIALS = tuple(laid_out(Layout.BINOMIAL))
_AVERAGES = {"expect": r"\mathbb{E}", "prob": r"\mathbb{P}", "variance": r"\operatorname{Var}"}
_NAMED = tuple(laid_out(Layout.CALL, Layout.OPERATOR, Layout.BRANCH, Layout.SET))
# Before a bracket these letters read as factors; any other symbol might be a function.
_PLAIN_FACTORS = {*"abcdkmnpqstuvxyzBCKMN", "alpha", "beta", "delta", "eps", "epsilon"}
_PLAIN_FACTORS |= {"varepsilon", "eta", "lambda", "lam", "lamda", "theta"}
_FUNCTION_LETTERS = {*"fghFGHL", "ell", "loss", "phi", "varphi", "psi"}
_LONGEST_EXPONENT = 7.0
_NOT_FLAT = (r"\frac", "/(", r"\sum", r"\sup", r"\prod", r"\int", r"\lim", r"\binom")


class Printer:
    """``room`` is the width past which a fraction or a root takes a form that can be broken."""

    def __init__(self, notation: Notation, room: float = math.inf) -> None:
        self.notation, self.room = notation, room
        self._boxes: dict[tuple[Term, Style], Box] = {}

    def box(self, term: Term, style: Style = Style.DISPLAY) -> Box:
        if (term, style) not in self._boxes:
            plain = unfolded(term)
            if plain.is_formula:
                box = statements.statement(self, plain, style)
            elif plain.op in _FORMS:
                box = _FORMS[plain.op](self, plain, style)
            else:
                raise InputError(f"{plain.op} has no spelling in LaTeX")
            self._boxes[term, style] = box
        return self._boxes[term, style]

    def sign(self, tex: str, style: Style, cost: float, space: float = 0.45) -> Box:
        """An operator or a relation, before which a line may end."""
        if style == Style.SCRIPT:
            return atom(tex if len(tex) == 1 else f" {tex} ")
        return row(gap(cost), atom(f" {tex} ", math_width(tex) + space))

    def listed(self, terms: Sequence[Term], style: Style) -> Box:
        comma = atom(",") if style == Style.SCRIPT else row(",", gap(2, " ", THIN))
        return joined(comma, [self.box(term, style) for term in terms])

    def operand(self, term: Term, style: Style) -> Box:
        """What follows a sign or a big operator."""
        box = self.box(term, style)
        return parenthesized(box) if unfolded(term).op == "add" or split_sign(term)[0] else box

    def is_too_wide(self, width: float, style: Style) -> bool:
        return width > self.room and style != Style.SCRIPT

    # Leaves

    def _number(self, term: Term, style: Style) -> Box:
        digits = str(term)
        return atom(digits.rstrip(".") if digits[0] != "." else "0" + digits)

    def _constant(self, term: Term, style: Style) -> Box:
        return atom("e" if term is E else r"\pi")

    def _name(self, term: Term, style: Style) -> Box:
        return atom(self.notation[term.value].tex)

    # Arithmetic

    def _sum(self, term: Term, style: Style) -> Box:
        parts: list[Box] = []
        for k, addend in enumerate(term.args):
            negative, size = split_sign(addend)
            box = self.operand(size, style)
            last = ends_in_operator(size)
            # In a sum over i, a later term with an i of its own would seem to be inside.
            if last and any(last.args[1].value in later.names for later in term.args[k + 1 :]):
                box = parenthesized(box)
            if k:
                parts.append(self.sign("-" if negative else "+", style, cost=2))
            parts.append(row("-", box) if negative and not k else box)
        return row(*parts)

    def _negative(self, term: Term, style: Style) -> Box:
        return row("-", self.operand(split_sign(term)[1], style))

    def _product(self, term: Term, style: Style) -> Box:
        if split_sign(term)[0]:
            return self._negative(term, style)
        return self.juxtaposed(factors(term), style)

    def juxtaposed(self, terms: Sequence[Term], style: Style, followed: bool = False) -> Box:
        parts: list[Box] = []
        bars, width = False, 0.0
        for k, term in enumerate(terms):
            box = self._factor(term, style, followed or k + 1 < len(terms))
            if k:
                # |a|b|c| pairs off in two ways.
                unclear = bars and box.tex.startswith(r"\lvert") and terms[k - 1].op != "abs"
                times = self._times(terms[k - 1], term, box, style, unclear)
                # A small coefficient stays on the line of what it multiplies.
                parts.append(times.with_break_cost(20 * (min(width, box.width) < 2.5)))
            width += box.width
            bars = bars or r"\rvert" in box.tex
            parts.append(box)
        return row(*parts)

    def _factor(self, term: Term, style: Style, followed: bool) -> Box:
        is_open = followed and (ends_in_operator(term) or term.op == "derivative")
        if term.op == "add" or split_sign(term)[0] or is_open:
            return parenthesized(self.box(term, style))
        if term.op == "div":
            return self._fraction(term, style, is_factor=True)
        if term.op in _NAMED and followed:
            return self._function(term, style, bare=False)
        return self.box(term, style)

    def _times(self, left: Term, right: Term, box: Box, style: Style, unclear: bool) -> Box:
        opens = box.tex.startswith(("(", r"\left(", r"\bigl("))
        mixed_number = left.op == "num" and re.match(r"\\frac\{\d+\}", box.tex)
        call = opens and self._may_call(left, right)
        if unclear or mixed_number or call or box.tex[0].isdigit():
            return self.sign(r"\cdot", style, cost=5)
        apart = left.op in (*_NAMED, "sqrt") or self._is_word(left) or self._is_word(right)
        apart = apart or (right.op in (*_AVERAGES, "indicator") and left.op not in ("num", "div"))
        spaced = apart or right.op in _NAMED or box.tex.startswith(r"\exp")
        return gap(5, r"\," * apart, THIN * spaced, lead=r"\times ")

    def _may_call(self, term: Term, argument: Term) -> bool:
        """Whether the product could be taken for a function's value. m(1 - p) cannot."""
        argument = argument.args[0] if argument.op == "pow" else argument
        is_entry = False
        while term.op in ("pow", "index"):
            is_entry, term = is_entry or term.op == "index", term.args[0]
        if is_name(term):
            name, stem = term.value, term.value.split("_")[0]
            special = name in self.notation.called or name in self.notation.macros
            special = special or argument.op not in ("add", "div", *OPERATORS)
            return special or (
                stem in _FUNCTION_LETTERS if is_entry else stem not in _PLAIN_FACTORS
            )
        return term is PI or term.op in (
            "call",
            "grad",
            "trace",
            "det",
            "eigmin",
            "eigmax",
            *_NAMED,
            *_AVERAGES,
        )

    def _is_word(self, term: Term) -> bool:
        while term.op in ("pow", "index", "call"):
            term = term.args[0]
        return is_name(term) and self.notation[term.value].is_word

    def _quotient(self, term: Term, style: Style) -> Box:
        if split_sign(term)[0]:
            return self._negative(term, style)
        return self._fraction(term, style, is_factor=False)

    def _fraction(self, term: Term, style: Style, is_factor: bool) -> Box:
        top, bottom = map(unfolded, term.args)
        if not is_factor and takes_slash(top, bottom, style):
            return self._slashed(top, bottom, style)
        *before, last = factors(top)
        if last.op in OPERATORS and is_short(bottom):  # an average: 1/n, then the sum
            return self.juxtaposed([mul_all(before) / bottom, last], style)
        if before and before[-1].op == "div" and style == Style.DISPLAY:  # a/b*c/d, side by side
            return self.juxtaposed([*before, last / bottom], style)
        inner = max(style, Style.TEXT)
        over, under = self.box(top, inner), self.box(bottom, inner)
        if over.tex[0] == "d" and under.tex[0] == "d" and bottom.op == "mul":  # no derivative
            first, *rest = factors(bottom)
            dot = self.sign(r"\cdot", inner, cost=5)
            under = row(self._factor(first, inner, True), dot, self.juxtaposed(rest, inner))
        small = style >= Style.TEXT
        width = max(over.width, under.width) * (SCRIPT_SCALE if small else 1) + 0.24
        if self.is_too_wide(width, style):
            if under.width < self.room / 3:
                return self.juxtaposed([ONE / bottom, top], style, not is_short(bottom))
            slashed = self._slashed(top, bottom, style)
            return parenthesized(slashed) if is_factor else slashed
        height = Height.SMALL_FRACTION if small else Height.FRACTION
        if not small and max(over.height, under.height) > Height.NESTED:
            height = Height.OPERATOR
        return atom(rf"\frac{{{over.tex}}}{{{under.tex}}}", width, height)

    def _slashed(self, top: Term, bottom: Term, style: Style) -> Box:
        over = self.juxtaposed(factors(top), style, followed=True)
        under = self.box(bottom, style)
        base = unfolded(bottom.args[0]) if bottom.op == "pow" else bottom
        if (
            base.args
            and base.op not in ("index", "sqrt")
            and (bottom.op, base.op) != ("pow", "add")
        ):
            under = parenthesized(under)
        return row(over, gap(4 if under.width > 6 else 30), "/", under)

    def _power(self, term: Term, style: Style) -> Box:
        base, exponent = unfolded(term.args[0]), term.args[1]
        above = script("^", self.box(exponent, Style.SCRIPT))
        if base is E and (self.is_too_wide(above.width, style) or self._is_word(exponent)):
            return self._exponential(Term("exp", [exponent]), style)
        if is_name(exponent) and self._is_word(exponent):  # alone, a word would pass for a label
            above = script("^", self.box(ONE * exponent, Style.SCRIPT))
        box, head = self.box(base, style), base
        while head.op == "index":
            head = head.args[0]
        symbol = self.notation[head.value] if is_name(head) else None
        closed: tuple[str, ...] = (
            "num",
            "const",
            "var",
            "random",
            "index",
            "call",
            "tuple",
            "norm",
            *_FENCES,
        )
        closed += ("dot", "vector_norm", *_BINOMIALS)
        if base.op not in closed or (symbol and symbol.mark) or (base.op == "index" and not symbol):
            box = parenthesized(box)
        elif self._has_macro(base):
            box = atom(f"{{{box.tex}}}", box.width, box.height)
        return row(box, above)

    def _has_macro(self, term: Term) -> bool:
        """A macro may end in a script of its own, so it is braced before it takes another."""
        while term.op in ("index", "call"):
            term = term.args[0]
        return is_name(term) and term.value in self.notation.macros

    # Functions

    def _exponential(self, term: Term, style: Style) -> Box:
        (exponent,) = term.args
        above = self.box(exponent, Style.SCRIPT)
        flat = not any(sign in above.tex for sign in _NOT_FLAT)
        flat = flat and not self._is_word(exponent)
        if flat and "e^" not in above.tex and above.width <= _LONGEST_EXPONENT:
            return row("e", script("^", above))
        return row(SPELLINGS[term.op].latex, parenthesized(self.box(exponent, style)))

    def _root(self, term: Term, style: Style) -> Box:
        inside = self.box(term.args[0], style)
        if self.is_too_wide(inside.width + 1, style):
            return row(parenthesized(inside), "^{1/2}")
        height = Height.OPERATOR if inside.height >= Height.FRACTION else inside.height
        return atom(rf"\sqrt{{{inside.tex}}}", inside.width + 1.05, height)

    def _function(self, term: Term, style: Style, bare: bool = True) -> Box:
        spelling = SPELLINGS[term.op]
        name = atom(spelling.latex)
        if spelling.layout is Layout.SET:
            return row(name, fenced(r"\{", r"\}", self.listed(term.args, style)))
        if spelling.layout is Layout.CALL:
            return row(name, parenthesized(self.listed(term.args, max(style, Style.ARGUMENT))))
        argument, *extra = map(unfolded, term.args)
        if spelling.layout is Layout.BRANCH:
            extra, bare = extra or [num(spelling.branches[0])], False
        if extra:
            name = row(name, script("_", self.box(extra[0], Style.SCRIPT)))
        inside = self.box(argument, max(style, Style.ARGUMENT))
        if bare and not argument.args and not self._has_macro(argument):
            return row(name, atom(" " * bool(extra), THIN), inside)
        return row(name, parenthesized(inside))

    def _fence(self, term: Term, style: Style) -> Box:
        inside = self.box(term.args[0], style)
        opening, closing = _FENCES[term.op]
        is_bar = opening == r"\lvert"
        if is_bar and term.op == term.args[0].op:  # or it would be a norm
            inside = parenthesized(inside)
        nested = is_bar and opening in inside.tex
        return fenced(opening, closing, inside, least=Height(nested))

    def _binomial(self, term: Term, style: Style) -> Box:
        over, under = (self.box(part, max(style, Style.TEXT)) for part in term.args)
        height = Height.SMALL_FRACTION if style >= Style.TEXT else Height.FRACTION
        tex = rf"\binom{{{over.tex}}}{{{under.tex}}}"
        return atom(tex, max(over.width, under.width) + 1.5, height)

    def _postfix(self, term: Term, style: Style) -> Box:
        operand = unfolded(term.args[0])
        box = self.box(operand, style)
        is_closed = not operand.args or operand.op == "index"
        return row(box if is_closed else parenthesized(box), SPELLINGS[term.op].latex)

    def _indicator(self, term: Term, style: Style) -> Box:
        event = self.box(term.args[0], max(style, Style.ARGUMENT))
        return row(atom(r"\mathbf{1}", 0.6), fenced(r"\{", r"\}", event))

    def _average(self, term: Term, style: Style) -> Box:
        parts = [self.box(term.args[0], style)]
        for given in term.args[1:]:
            parts.append(self.listed(given.args if given.op == "tuple" else [given], style))
        return row(_AVERAGES[term.op], fenced("[", "]", *parts))

    def _choice(self, term: Term, style: Style) -> Box:
        return statements.choice(self, term, style)

    # Sequences and binders

    def _template(self, head: Term, arguments: Sequence[Term]) -> Box | None:
        """A user's macro with #1, #2, ... for the arguments or the indices."""
        template = self.notation.macros.get(head.value, "") if is_name(head) else ""
        if "#" not in template:
            return None
        if {*re.findall(r"#(.?)", template)} != {str(k + 1) for k in range(len(arguments))}:
            raise InputError(
                f"macros: {head} has {len(arguments)} argument(s), and its LaTeX must use "
                "each of them (#1, #2, ...) and no others"
            )
        boxes = [self.box(argument, Style.TEXT) for argument in arguments]

        def fill(place: re.Match[str]) -> str:
            tex = boxes[int(place[1]) - 1].tex
            enclosed = template[place.start() - 1] in "{(," and template[place.end() :][:1] in "}),"
            return tex if enclosed else f"{{{tex}}}"

        width = math_width(re.sub(r"#\d", "{}", template)) + 1 + sum(box.width for box in boxes)
        return atom(re.sub(r"#(\d)", fill, template), width)

    def _entry(self, term: Term, style: Style) -> Box:
        positions: list[Term] = []
        while term.op == "index":
            positions.insert(0, term.args[1])
            term = term.args[0]
        if box := self._template(term, positions):
            return box
        below = self.listed(positions, Style.SCRIPT)
        if not is_name(term):
            box = self.box(term, style)
            closed = term.op in ("call", "lambda") and not self._has_macro(term)
            return row(box if closed else parenthesized(box), script("_", below))
        symbol = self.notation[term.value]
        base = f"{{{symbol.base}}}" if symbol.is_macro else symbol.base + symbol.mark
        return row(base, script("_", row(*[part + "," for part in symbol.subscripts], below)))

    def _call(self, term: Term, style: Style) -> Box:
        head, *arguments = term.args
        inside = parenthesized(self.listed(arguments, max(style, Style.ARGUMENT)))
        return self._template(head, arguments) or row(self.box(head, style), inside)

    def _tuple(self, term: Term, style: Style) -> Box:
        return parenthesized(self.listed(term.args, style))

    def _limits(self, term: Term) -> Box:
        parts = (*term.args[1:], OO) if term.op == "series" else term.args[1:]
        index, low, high = (self.box(part, Style.SCRIPT) for part in parts)
        return limits(row(index, "=", low), high)

    def _operator(self, term: Term, style: Style) -> Box:
        name, tall = OPERATORS[term.op], style < Style.TEXT
        if term.op in ("sum", "product", "series"):
            span, own, height = self._limits(term), 1.45, Height.OPERATOR
        elif term.op == "limit":
            index, point = (self.box(part, Style.SCRIPT) for part in term.args[1:])
            span = script("_", row(index, self.sign(r"\to", Style.SCRIPT, 0), point))
            own, height = math_width(name), Height.FRACTION
        else:
            index, *ends = (self.box(part, Style.SCRIPT) for part in term.args[1:])
            at_most = self.sign(r"\le", Style.SCRIPT, 0)
            span = script("_", row(ends[0], at_most, index, at_most, ends[1]) if ends else index)
            own, height = math_width(name), Height.FRACTION
        width = (max(own, span.width) if tall else own + span.width) + 2 * THIN
        head = atom(name + span.tex, width, height if tall else Height.NESTED)
        # As a factor, a quotient keeps its bar: a slash would leave the scope in doubt.
        body = self.juxtaposed(factors(term.args[0]), style)
        return row(head, gap(9, " "), body.with_break_cost(1))

    def _vector(self, term: Term, style: Style) -> Box:
        vector = row(parenthesized(self.box(term.args[0], style)), self._limits(term))
        return vector if term.op == "seq" else row(fenced(r"\lVert", r"\rVert", vector), "_2")

    def _mapping(self, term: Term, style: Style) -> Box:
        inputs = term.bound[0] if len(term.bound) == 1 else Term("tuple", term.bound)
        arrow = self.sign(r"\mapsto", style, cost=1, space=0.56)
        return parenthesized(row(self.box(inputs, style), arrow, self.box(term.args[0], style)))

    def _evaluated(self, term: Term, style: Style) -> Box:
        return parenthesized(statements.evaluated(self, term, style))


_FORMS: dict[str, Callable[[Printer, Term, Style], Box]] = {
    "num": Printer._number,
    "const": Printer._constant,
    "var": Printer._name,
    "random": Printer._name,
    "add": Printer._sum,
    "neg": Printer._negative,
    "mul": Printer._product,
    "div": Printer._quotient,
    "pow": Printer._power,
    "indicator": Printer._indicator,
    "if": Printer._choice,
    "index": Printer._entry,
    "call": Printer._call,
    "tuple": Printer._tuple,
    "seq": Printer._vector,
    "norm": Printer._vector,
    "lambda": Printer._mapping,
    "let": Printer._evaluated,
    "result": lambda *_: statements.words("the result used"),  # stands among a proof's facts
    **dict.fromkeys(laid_out(Layout.EXPONENTIAL), Printer._exponential),
    **dict.fromkeys(laid_out(Layout.ROOT), Printer._root),
    **dict.fromkeys(_NAMED, Printer._function),
    **dict.fromkeys(_BINOMIALS, Printer._binomial),
    **dict.fromkeys(laid_out(Layout.POSTFIX), Printer._postfix),
    **calculus.FORMS,
    **dict.fromkeys(_FENCES, Printer._fence),
    **dict.fromkeys(_AVERAGES, Printer._average),
    **dict.fromkeys(OPERATORS, Printer._operator),
}
