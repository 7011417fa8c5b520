"""How wide TeX sets a piece of LaTeX, in ems of 10-point Computer Modern, near enough."""

import re
from functools import lru_cache

from symbounds.syntax.spellings import BY_LATEX_COMMAND

SCRIPT_SCALE = 0.82  # the 7-point fonts are wider than seven tenths of the 10-point ones
THIN = 0.167

_WIDTHS = {
    0.28: r", . ' ! : ; | [ ] \lvert \rvert",
    0.45: r"\lfloor \rfloor \lceil \rceil \lVert \rVert \langle \rangle",
    0.4: r"( ) i l t \iota \cdot",
    0.5: r"""0 1 2 3 4 5 6 7 8 9 / * b c e j o r s z \{ \} \ell \delta \epsilon \varepsilon \zeta
        \theta \xi \_""",
    0.61: r"a d f g h k n p q u v x y I \beta \gamma \eta \kappa \lambda \mu \nu \pi \rho \tau",
    0.7: r"J L S \alpha \sigma \phi \varphi \chi \psi \omega \in",
    0.8: r"w A B C E F G O P Q R T U V Y Z + - = < > \le \ge \ne \times",
    0.92: r"m D H K N X",
    1.09: r"M W \mapsto \to \infty",
    1.35: r"\ldots",
    0.0: r"\hat \bar \tilde \dot \check \vec \breve \mathit \mathcal \mathbb \boldsymbol",
    THIN: r"\,",
}
_WIDTH = {sign: width for width, signs in _WIDTHS.items() for sign in signs.split()}
_WIDTH |= {r"\implies": 2.2, r"\quad": 1.0, r"\qquad": 2.0}
_OPERATOR_NAMES = {*BY_LATEX_COMMAND, "sup", "inf", "lim"}
_TOKEN = re.compile(
    r"\\(?:text|mathrm|operatorname\*?)\{(?P<words>[^{}]*)\}"
    r"|[_^](?P<script>\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|.)"
    r"|\\[a-zA-Z]+|\\.|[^\s{}]"
)


def text_width(words: str) -> float:
    return sum(map(_letter_width, words))


def _letter_width(letter: str) -> float:
    if letter in " .,:;'fijl[]":
        return 0.33
    if letter in "rst()":
        return 0.4
    return 1.0 if letter in "MW" else 0.8 if letter in "mw" or letter.isupper() else 0.53


@lru_cache(maxsize=4096)
def math_width(tex: str) -> float:
    """For a symbol or a short run of them. An unknown macro is taken to be a wide letter."""
    width = 0.0
    for token in _TOKEN.finditer(tex):
        if token["words"] is not None:
            width += text_width(token["words"])
        elif token["script"]:
            width += SCRIPT_SCALE * math_width(token["script"]) + 0.05
        elif token[0][1:] in _OPERATOR_NAMES:
            width += text_width(token[0][1:])
        else:
            width += _WIDTH.get(token[0], 0.85)
    return width
