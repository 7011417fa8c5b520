r"""In \int f g\,d\mu, f is f(x). A constant is such a function too, so that is the safe guess."""

import re
from collections.abc import Collection
from dataclasses import replace

from symbounds.syntax.latex.read import gradients, names, operators, probability
from symbounds.syntax.latex.read.context import plain_letter
from symbounds.syntax.latex.read.nodes import Node, Nodes, letters, runs, solid, tex, walk

_FUNCTION = re.compile("[fghpquv]|(var)?phi|psi|rho|pi|ell")
_CONSTANT = re.compile(
    "[cdeijklmnstCKLMNRT]|[de]rm|alpha|beta|delta|(var)?epsilon|eta|kappa|lambda|sigma|tau|theta"
)
_EXPONENT = re.compile(r"[-\d/]+|\\frac\{\d\}\{\d\}|\\top|[pq]")


class Integrand:
    """``outside`` are the symbols that also stand in no integral; ``fixed`` letters never vary."""

    def __init__(
        self,
        body: Nodes,
        point: Node,
        whole: Nodes,
        outside: Collection[str],
        fixed: Collection[str],
    ) -> None:
        self.point, self.outside = point, outside
        self.is_shown = point.text in letters(body)
        self.fields = gradients.differentiated(whole)
        powers = (tex(part.sup or ()) for part in walk(body))
        self.fixed = {point.text, *fixed, *(power for power in powers if power in ("p", "q"))}
        pairs = (pair for run in runs(body) for pair in zip(run, (*run[1:], None), strict=False))
        self.bare = {operators.symbol(part) for part, after in pairs if not _is_a_list(after)}

    def in_full(self, run: Nodes) -> Nodes:
        """With the variable after each letter that may depend on it."""
        run, result = solid(run), list[Node]()
        for before, part, after in zip((None, *run), run, (*run[1:], None), strict=False):
            if part.kind in ("text", "environment"):
                result.append(part)
            elif self.varies(before, part, after):
                result += self.applied(part)
            else:
                is_exponential = part.text in ("e", "erm")
                above = self.in_full(part.sup) if part.sup and is_exponential else part.sup
                result.append(replace(part, parts=tuple(map(self.in_full, part.parts)), sup=above))
        return tuple(result)

    def varies(self, before: Node | None, part: Node, after: Node | None) -> bool:
        symbol, letter = operators.symbol(part), plain_letter(part.text)
        listed = after.inside if after and _is_a_list(after) else ()
        own = (*(part.sub or ()), *(part.sup or ()), *listed)
        if self.point.text in letters(own) or (listed and symbol not in self.bare):
            return False
        if probability.kind_of(part) == "indicator" or part.text == "1":
            return bool(part.sub) and self.fixed.isdisjoint(letters(part.sub or ()))
        if part.kind != "letter" or part.text in self.fixed or probability.kind_of(part):
            return False
        if part.text in self.fields and letter not in ("Ebb", "E"):
            return True
        if letter == "pi" and (self.is_shown or (before and before.kind == "digit")):
            return bool(part.sub or names.marks(part)[0])
        if _FUNCTION.fullmatch(letter):
            return not (self.is_shown and symbol in self.outside)
        return not (self.is_shown or symbol in self.outside or _CONSTANT.fullmatch(letter))

    def applied(self, letter: Node) -> Nodes:
        """u_t^4 as u_t(x)^4."""
        bracket = Node("bracket", "(", letter.token, ((self.point,),), spelling=")")
        suffix, exponent = names.marks(letter)
        if not _EXPONENT.fullmatch(tex(exponent)):
            return letter, bracket
        kept = tuple(p.bare for p in solid(letter.sup or ()) if suffix and p not in exponent)
        return replace(letter, sup=kept or None), replace(bracket, sup=exponent)


def _is_a_list(part: Node | None) -> bool:
    return part is not None and part.is_bracket("(", "[", r"\{")
