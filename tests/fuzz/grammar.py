"""Random terms, and pairs of terms that are equal, ordered, or very nearly so.

Templates are parted by " ; ". In one, ``$v`` is a hole that is filled from ``SORTS["v"]``.
A capital is filled once for all its places, from the sort in ``SHARED``. Each table has a column
for real variables, one that adds sums and sequences, and one that adds chance.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random

from tests.fuzz.evaluate import NOTHING, Evaluator
from tests.fuzz.operators import OPERATORS, Undefined, Unsure
from tests.fuzz.syntax import Node, node, parse

Columns = tuple[str, str, str]
REAL, SUMS, CHANCE = range(3)

SORTS: dict[str, Columns] = {
    # A digit, a constant, an exponent, and a leaf.
    "d": ("1 ; 2 ; 2 ; 3 ; 4 ; 10", "", ""),
    "c": ("0 ; 1 ; 1 ; 2 ; 3 ; -1 ; -2 ; 1/2 ; 1/2 ; 3/2 ; -1/2 ; 1/3", "", ""),
    "p": ("2 ; 2 ; 3 ; 3 ; 4 ; 5 ; 6 ; 7 ; 9 ; 10 ; 12 ; -1 ; -2 ; 1/2 ; 0", "", ""),
    "l": ("x ; x ; x ; y ; y ; t ; n ; $c", "a[$k] ; a[$k] ; b[$k]", "X ; X ; X ; Y ; Z[$k]"),
    # A value. One of sort e may also use the index i, and one of sort w the variable u.
    "v": (
        " ; ".join(operator.uses for operator in OPERATORS.values()),
        "Sum($e, $s) ; Sum($e, $s) ; Product($e, $s) ; Sup($e, $s) ; Inf($e, $s) ; Norm($e, $s)"
        " ; ArgMax($e, $s) ; If($f, $v, $v) ; Indicator($f) ; h($v) ; Seq($e, $s)[$k]"
        " ; Lambda($e, i)[$k] ; Let($w, (u, $v)) ; Let(f($l), (f, Lambda($w, u)))"
        " ; Let(f($c), (f, Lambda($w, u))) ; Let(s[$k], (s, $q)) ; Sup(h(z), z)"
        " ; Let(f($L), (f, Lambda($w/(u - $L), u))) ; Lambda(log(abs(i - $L)), i)[$k]",
        "E[$r] ; E[$r] ; E[$r | $g] ; Var[$r] ; Var[$r | $g] ; P[$r > $c] ; P[$r <= $l | $g]"
        " ; Let(E[$w*$r], (u, $r)) ; Let(E[$w + $r | $g], (u, $r))",
    ),
    "r": ("", "", "X ; X ; Y ; Y ; G ; Z[$k] ; X*$v ; Y + $v ; X*Y ; h(X) ; Sum(Z[i], $s)"),
    "g": ("", "", "G ; G ; X ; Y ; (X, G) ; Z[1] ; X + Y ; X**2 ; Seq(Z[j], (j, 1, $n))"),
    "f": (
        "$v <= $v ; $l > $c ; $l >= $l ; $l == $c ; $l != $c ; $f and $f ; $f or $f ; not $f",
        "ForAll($e >= $c, $s) ; Exists($e > $c, $s) ; implies($f, $f)",
        "",
    ),
    # A subscript, an upper limit, a range, a sequence, and a subscript for a hypothesis.
    "k": ("", "1 ; 1 ; 2 ; 2 ; 0 ; n ; n + 1 ; m ; $c ; floor($l) ; $d*t ; n/2", "1 ; N"),
    "n": ("", "n ; n ; n ; n ; 2 ; 3 ; m ; n + 1 ; n - 1 ; 0 ; $d*t ; t/$d ; ceil(x)", "n ; N"),
    "s": ("", "(i, 1, $n) ; (i, 1, $n) ; (i, 1, $n) ; (i, 0, $n) ; (i, $k, $n)", ""),
    "q": ("", "a ; b ; Lambda($e, i) ; Lambda($e, i) ; Seq($e, $s)", "Z ; Z ; W"),
    "o": (
        "",
        "i ; i + $d ; $d*i ; i/2 ; -i ; i**2 ; abs(i) ; floor($u) ; ceil($u) ; ceil($u)",
        "",
    ),
    "u": ("", "i/2 ; $d/i ; $d/(i - 1) ; sqrt(i) ; log(i)", ""),
    # A hypothesis that is always defined and never random, and any hypothesis.
    "b": (
        "x > 0 ; x >= 0 ; y > 0 ; y >= 1 ; t > 0 ; x <= y ; x != 0 ; 0 < x < 1 ; x < 0 ; x == $c"
        " ; t >= $c ; t <= $c ; y != $c ; n >= 1 ; n >= 0",
        "n >= 1 ; n >= 1 ; m <= n ; m >= 1",
        "",
    ),
    "h": (
        "$b ; $b ; $b ; $b ; log(x) >= $c ; x/y > $c ; sqrt(y) <= x ; x*y == $c",
        "a[i] >= 0 ; a[i] <= b[i] ; 0 < a[i] <= 1 ; a[$o] >= $c ; a[$o] <= b[i] ; b[$o] > 0"
        " ; a[i + 1] <= $c*a[i] + $c ; a[i] <= 1/i ; a[i] <= a[i + 1] ; ForAll(a[i] > 0, (i, 1, n))"
        " ; ForAll(0 <= h(z) <= 1, z)",
        "independent(X, Y) ; independent(X, Y) ; independent(X, G) ; independent(X, Y, G) ; X >= 0"
        " ; independent((X, Y), G) ; same_law(X, Y) ; same_law(X, -X) ; measurable(X, G) ; X <= Y"
        " ; measurable(Y, G) ; bounded(X, 0, 1) ; centred(X) ; E[X] >= $c ; Y > 0 ; independent(Z)"
        " ; iid(Z) ; same_law(Z) ; stationary(Z) ; rademacher(Z) ; ghost(W, Z) ; 0 <= Z[i] <= 1"
        " ; filtration(W) ; adapted(Z, W) ; predictable(Z, W) ; centred(Z, W) ; N >= 1"
        " ; bernoulli(X, $c) ; bernoulli(Z[i], 1/2) ; subgaussian(X, $d) ; subgaussian(Z[i], 1)"
        " ; subgaussian(X - Y, t) ; normal(Y, $c, y)",
    ),
}
SHARED = dict(zip("ABCLFIJUPQKNSRTG", "vvvlfeewppknsrrg", strict=True))

# Identities and inequalities, of which many hold only under conditions that nothing ensures.
LAWS: Columns = (
    "$A == $A ; $A == $A ; $A + $B == $B + $A ; $A*($B + $C) == $A*$B + $A*$C ; $A/$A == 1"
    " ; ($A + $B)**2 == $A**2 + 2*$A*$B + $B**2 ; $A*$B/$B == $A ; 1/(1/$A) == $A ; $A - $A == 0"
    " ; ($A**$P)**$Q == $A**worked($P*$Q) ; $A**$P*$A**$Q == $A**worked($P + $Q)"
    " ; ($A**$P)**$Q == $A**worked($P*$Q) ; ($A*$B)**$P == $A**$P*$B**$P"
    " ; ($A**$B)**$C == $A**($B*$C) ; $A**$B == exp($B*log($A)) ; sqrt($A**2) == $A"
    " ; sqrt($A)**2 == $A ; sqrt($A*$B) == sqrt($A)*sqrt($B) ; exp($A + $B) == exp($A)*exp($B)"
    " ; log($A*$B) == log($A) + log($B) ; log($A**$P) == $P*log($A) ; exp(log($A)) == $A"
    " ; log(exp($A)) == $A ; abs($A*$B) == abs($A)*abs($B) ; abs($A)**$P == $A**$P"
    " ; max($A, $B) + min($A, $B) == $A + $B ; floor($A) == $A ; ceil($A) == $A"
    " ; floor($A + $B) == floor($A) + $B ; ceil($A) == -floor(-$A) ; (-1)**(2*$A) == 1"
    " ; cosh($A)**2 == 1 + sinh($A)**2 ; tanh($A) == sinh($A)/cosh($A)"
    " ; lambertw($A*exp($A)) == $A ; 1 + $A <= exp($A) ; log($A) <= $A - 1 ; $A <= abs($A)"
    " ; 2*$A*$B <= $A**2 + $B**2 ; abs($A + $B) <= abs($A) + abs($B) ; $A <= max($A, $B)"
    " ; sqrt($A + $B) <= sqrt($A) + sqrt($B) ; $A - 1 < floor($A) ; $A <= $A**2 ; $A < $A + 1"
    " ; $A <= $A + $B**2 ; 1/($A + 1) <= 1/$A ; $A**$P <= $A**$Q ; tanh($A) <= $A ; $A <= $A*$B",
    "Sum($I + $J, $S) == Sum($I, $S) + Sum($J, $S) ; Sum($A*$I, $S) == $A*Sum($I, $S)"
    " ; Sum($A, (i, 1, $N)) == $N*$A ; Sum(1, (i, 1, $N)) == $N ; Sum(a[i], $S) == Sum(b[i], $S)"
    " ; Sum($I, (i, 1, $N)) == Sum($I, (i, 1, $K)) + Sum($I, (i, $K + 1, $N))"
    " ; Sum(a[i + 1] - a[i], (i, 1, $N)) == a[$N + 1] - a[1] ; Sum(i, (i, 1, $N)) == $N*($N + 1)/2"
    " ; Sum(a[i + 1], (i, 0, $N - 1)) == Sum(a[i], (i, 1, $N)) ; Product($A, (i, 1, $N)) == $A**$N"
    " ; Sum(Sum($I*b[j], (j, 1, i)), $S) == Sum(Sum($I*b[j], $S), (j, 1, n))"
    " ; Sum(If(i == $K, $A, 0), $S) == $A ; Product(exp($I), $S) == exp(Sum($I, $S))"
    " ; Product($I*$J, $S) == Product($I, $S)*Product($J, $S) ; Inf($I, $S) == -Sup(-$I, $S)"
    " ; Sup($A*$I, $S) == $A*Sup($I, $S) ; Norm($I, $S)**2 == Sum($I**2, $S)"
    " ; If($F, $A, $B) == $B + Indicator($F)*($A - $B) ; Indicator($F)**$P == Indicator($F)"
    " ; Indicator(not $F) == 1 - Indicator($F) ; If($A == $B, $A, $B) == $B"
    " ; Seq($I, $S)[$K] == Let($I, (i, $K)) ; Lambda($I, i)[$K] == Let($I, (i, $K))"
    " ; Let(f($A), (f, Lambda($U, u))) == Let($U, (u, $A)) ; Sup($I, $S) <= Sum($I, $S)"
    " ; Sup($I + $J, $S) <= Sup($I, $S) + Sup($J, $S) ; a[$K] <= Sup(a[i], $S) ; 0 <= a[$K]"
    " ; 0 <= Sum($I**2, $S) ; 0 < Product($I, $S) ; abs(Sum($I, $S)) <= Sum(abs($I), $S)"
    " ; Sum($I*$J, $S) <= Norm($I, $S)*Norm($J, $S) ; h($A) <= Sup(h(z), z)"
    " ; Sum(a[$N - i], (i, 0, $N)) == Sum(a[i], (i, 0, $N)) ; a[n] <= $A**n*a[0]"
    " ; Sum(binomial(n, i)*$A**i*$B**(n - i), (i, 0, $N)) == ($A + $B)**n"
    " ; Indicator(Exists($I > 0, $S)) <= Sum(Indicator($I > 0), $S)",
    "E[$R + $T] == E[$R] + E[$T] ; E[$A*$R] == $A*E[$R] ; E[$R*$T] == E[$R]*E[$T] ; E[$R] == E[$T]"
    " ; E[E[$R | $G]] == E[$R] ; E[$R | $G] == E[$R] ; E[$R*$T | $G] == $R*E[$T | $G]"
    " ; E[E[$R | $G] | G] == E[$R | G] ; E[$R | $G] == $R ; Var[$R] == E[$R**2] - E[$R]**2"
    " ; Var[$R + $T] == Var[$R] + Var[$T] ; E[Sum(Z[i]*$I, $S)] == Sum(E[Z[i]*$I], $S)"
    " ; E[Product(Z[i], $S)] == Product(E[Z[i]], $S) ; Var[Sum(Z[i], $S)] == Sum(Var[Z[i]], $S)"
    " ; E[Z[$K]] == E[Z[1]] ; E[h(X)] == E[h(Y)] ; E[Z[1] - W[1]] == 0 ; E[Z[2] | W[1]] == 0"
    " ; Let(E[$U*$R], (u, $T)) == E[Let($U*$R, (u, $T)) | $T] ; P[$R > $A] == 1 - P[$R <= $A]"
    " ; If($R > 0, E[abs($R)], 0) == If($R > 0, E[$R], 0) ; E[$R]**2 <= E[$R**2]"
    " ; exp(E[$R | $G]) <= E[exp($R) | $G] ; P[$R >= $A] <= E[$R]/$A ; E[$R] <= E[$T]"
    " ; P[$R > 0 or $T > 0] <= P[$R > 0] + P[$T > 0] ; Sup(E[Z[i]], $S) <= E[Sup(Z[i], $S)]"
    " ; E[$R*$T]**2 <= E[$R**2]*E[$T**2] ; Var[E[$R | $G]] <= Var[$R] ; $R <= E[$R]",
)
# Around both sides of a law. @ is the side; # is the left side in both, so that the two forms meet.
CONTEXTS: Columns = (
    "@ + $A ; $A*@ ; $A - @ ; @/$A ; $A/@ ; @**$P ; exp(@) ; log(@) ; sqrt(@) ; abs(@) ; floor(@)"
    " ; max(@, $A) ; @ + # ; @*# ; @ - # ; @/# ; exp(@ + #) ; exp(@ - #) ; 1/(@ + #) ; max(@, #)",
    "Sum(@, $S) ; Sum(@, $S) ; Product(@, $S) ; Sup(@, $S) ; If($F, @, $A) ; Indicator(@ > $A)"
    " ; h(@) ; Let(@, (u, $A)) ; Let(f($A), (f, Lambda(@, u))) ; Lambda(@, i)[$K]",
    "E[@ + $R] ; E[@*$R] ; E[@*$R | $G] ; P[@ > $R] ; Var[@ + $R] ; E[$R | (@, G)]",
)
# Two spellings of one value, and places where a normal form has to collect them.
_SPELLINGS = (
    "($L**$P)**$Q == $L**worked($P*$Q) ; ($L**$P)**$Q == $L**worked($P*$Q) ; $L**(-1) == 1/$L"
    " ; $L**$P*$L**$Q == $L**worked($P + $Q) ; ($L*y)**$P == $L**$P*y**$P ; $L**(1/2) == sqrt($L)"
    " ; 1/$L**$P == (1/$L)**$P ; exp($L)**$P == exp($P*$L) ; abs($L)**$P == abs($L**$P)",
)
_MEETINGS: Columns = (
    "exp(@) ; exp(@) ; 1/@ ; abs(@) ; @**$p ; log(@) ; sqrt(@) ; $d**@",
    "Sum(@*$e, $s) ; Product(exp(@), $s) ; Indicator(@ > $c)",
    "E[@*$r] ; E[exp(@)*$r | $g]",
)
_ALIKE = [
    ("+", "-"), ("*", "/"), ("min", "max"), ("floor", "ceil"), ("Sum", "Product", "Sup", "Inf"),
    ("<=", "<", "==", ">="), ("and", "or"), ("ForAll", "Exists"), ("E", "Var"), ("x", "y", "t"),
    ("X", "Y", "G"), ("n", "m"), ("a", "b"), ("Z", "W"), ("0", "1", "2", "3"), ("cosh", "sinh"),
]  # fmt: skip


_THEMES = (
    *OPERATORS,
    "**$P",
    "**$Q",
    "#",
    "#",
    "Lambda",
    "Let",
    "Sum",
    "Sup",
    "If",
    "|",
    "$o",
    "*t",
)


class Writer:
    """Draws the text of one case, in one of the three languages."""

    def __init__(self, draw: Random, language: int) -> None:
        self.draw, self.language = draw, language
        self.themes = draw.sample(_THEMES, 2)

    def pick(self, columns: Sequence[str]) -> str:
        """A case dwells on its themes, so that rare forms meet each other."""
        usable = [column for column in columns[: self.language + 1] if column]
        theme = self.draw.choice(self.themes)
        themed = [option for column in usable for option in column.split(" ; ") if theme in option]
        if themed and self.draw.random() < 0.5:
            return self.draw.choice(themed)
        column = usable[-1] if self.draw.random() < 0.3 else self.draw.choice(usable)
        return self.draw.choice(column.split(" ; "))

    def term(self, template: str, depth: int = 1, scope: str = "") -> Node:
        return _worked(parse(self._filled(template, depth, scope)))

    def _filled(self, template: str, depth: int, scope: str) -> str:
        shared: dict[str, str] = {}

        def fill(hole: re.Match[str]) -> str:
            if hole[1] not in shared or hole[1] not in SHARED:
                shared[hole[1]] = f"({self._sample(SHARED.get(hole[1], hole[1]), depth, scope)})"
            return shared[hole[1]]

        return re.sub(r"\$(\w)", fill, template)

    def _sample(self, sort: str, depth: int, scope: str) -> str:
        if sort in "ew":
            sort, scope = "v", scope + ("i" if sort == "e" else "u")
        if sort == "v" and (depth <= 0 or self.draw.random() < 0.35):
            sort = "l"
        if sort in "lk" and scope and self.draw.random() < 0.6:
            name = self.draw.choice(scope)
            entries = ["i", "a[i]", "b[i]", "Z[i]"][: self.language + 2]
            return self.draw.choice(entries) if (sort, name) == ("l", "i") else name
        template = self.pick(SORTS[sort])
        while depth < -1 and "$f" in template:
            template = self.pick(SORTS[sort])
        return self._filled(template, depth - 1, scope)

    def relation(self, scope: str = "", wraps: int | None = None) -> Node:
        """A law, perhaps inside other terms, and perhaps with one slip."""
        if wraps is None and self.draw.random() < 0.15:
            return self.meeting()
        wraps = self.draw.choice([0, 0, 1, 1, 2]) if wraps is None else wraps
        if not wraps:
            law = self.term(self.pick(LAWS), self.draw.choice([0, 0, 1, 1, 2]), scope)
            if law.op == "==" and self.draw.random() < 0.5:
                law = node("==", *law.args[::-1])
            return self.slipped(law) if self.draw.random() < 0.2 else law
        template = self.pick(CONTEXTS)
        binds = "i" if "$S" in template or ", i)" in template else "u" * ("u" in template)
        inner = self.relation(scope + binds, wraps - 1)
        context = self.term(template.replace("@", "SIDE").replace("#", "LEFT"), 0, scope)
        places = [{Node("SIDE"): side, Node("LEFT"): inner.args[0]} for side in inner.args]
        return node(inner.op, *map(context.swap, places))

    def meeting(self) -> Node:
        """A function of two spellings, against that of the first one twice."""
        first, second = self.term(self.pick(_SPELLINGS), 0).args
        joint, outer = (
            self.draw.choice("+++-*/"),
            self.term(self.pick(_MEETINGS).replace("@", "SIDE")),
        )
        twice = first if self.draw.random() < 0.3 else node(joint, first, first)
        sides = (twice, node(joint, first, second))
        return node("==", *(outer.swap({Node("SIDE"): side}) for side in sides))

    def entrywise(self) -> Node:
        """An equation in i; if one turns up, one that is true at integers and not between them."""
        for _ in range(25):
            law = (
                Writer(self.draw, REAL).relation(wraps=0).swap({Node(x): Node("i") for x in "xytn"})
            )
            if law.op == "==" and _holds(law, "-1", "0", "2") and not _holds(law, "1/2", "-3/2"):
                break
        return law

    def claim(self) -> Node:
        relation = self.relation()
        if self.draw.random() < 0.25:
            relation = node(self.draw.choice(["<=", ">=", "<", "!="]), *relation.args)
        shapes = ("implies($b, @) ; @ or $f ; not (not @)", "ForAll(@, $s) ; Exists(@, $s)")
        if self.draw.random() < 0.1:
            shape = self.term(self.pick(shapes).replace("@", "SIDE"))
            return shape.swap({Node("SIDE"): relation})
        if self.draw.random() < 0.1:  # a term never takes some value
            return node("!=", relation.args[0], self.term("$c"))
        return relation

    def slipped(self, term: Node) -> Node:
        """With one operator or name changed for a like one."""
        alike = [group for group in _ALIKE if term.op in group]
        if alike and (not term.args or self.draw.random() < 0.3):
            return Node(self.draw.choice(alike[0]), term.args)
        if not term.args:
            return term
        k = self.draw.randrange(len(term.args))
        return Node(term.op, (*term.args[:k], self.slipped(term.args[k]), *term.args[k + 1 :]))

    def hypotheses(self, about: Node, sort: str = "$h") -> Node:
        """A list of a few that speak of the same names."""
        drawn = dict.fromkeys(self.term(sort) for _ in range(20))
        fitting = [h for h in drawn if h.free - {"i"} <= about.free]
        return node("list", *fitting[: self.draw.choice([0, 1, 2, 3, 4])])


def _holds(law: Node, *places: str) -> bool:
    with suppress(Undefined, Unsure):
        return all(Evaluator(NOTHING).holds(law, {"i": Fraction(x)}) is not False for x in places)
    return False


def _worked(term: Node) -> Node:
    """``worked(5*2)`` becomes 10."""
    if term.op == "worked":
        return parse(str(Evaluator(NOTHING).value(term.args[0], {}, 0)))
    return Node(term.op, tuple(map(_worked, term.args)))
