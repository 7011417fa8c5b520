"""How each function of the kernel is spelled: in text, in LaTeX and in sympy, in and out."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from symbounds.kernel.terms import Term, literal


class Layout(Enum):
    """How LaTeX sets a function and its arguments."""

    CALL = auto()  # \operatorname{erf}(x)
    OPERATOR = auto()  # \log x and \log_2(x + 1): a lone symbol needs no brackets
    BRANCH = auto()  # \operatorname{W}_0(x): the second argument is a subscript
    SET = auto()  # \min\{a, b\}
    FENCE = auto()  # \lfloor x\rfloor
    EXPONENTIAL = auto()  # e^x, or \exp(...) if the exponent is long
    ROOT = auto()  # \sqrt{x}
    BINOMIAL = auto()  # \binom{n}{k}
    POSTFIX = auto()  # n!


@dataclass(frozen=True)
class Spelling:
    """A new function needs its first three fields, and ``latex_called`` or ``latex_commands``:

    Spelling("erf", sympy="erf", latex=r"\\operatorname{erf}", latex_called=("erf",))
    """

    op: str  # the kernel's name, which is also written and read as text
    sympy: str  # the name of the class, so that sympy loads late; with none, it is written out
    latex: str  # what is written before the arguments; for a fence, both sides with a space between
    layout: Layout = Layout.CALL
    aliases: tuple[str, ...] = ()  # other names in text
    reserved: tuple[str, ...] = ()  # no variable may take these; users' programs rely on the rest
    latex_commands: tuple[str, ...] = ()  # "log" reads \log x, with or without brackets
    latex_called: tuple[str, ...] = ()  # upright words or letters: a function only before a bracket
    latex_sign: str = ""  # the opening bracket of a fence, or the infix sign of a set
    branches: tuple[int, ...] = ()  # all that the second argument may be; the first is the default
    rounds: bool = False  # sympy can round a near-integer wrongly, so it is not asked to

    def branch_fault(self, name: str, args: Sequence[Term]) -> str | None:
        if self.branches and args[1:] and literal(args[1]) not in self.branches:
            return f"the real branches of {name} are {' and '.join(map(str, self.branches))}"
        return None


def _operator(op: str) -> Spelling:
    return Spelling(op, op, "\\" + op, Layout.OPERATOR, reserved=(op,), latex_commands=(op,))


def _circular(op: str, command: str) -> Spelling:
    aliases = () if command == op else (command,)
    return Spelling(op, op, "\\" + command, Layout.OPERATOR, aliases, latex_commands=(command,))


# fmt: off
_ROWS = (
    Spelling("exp", "exp", r"\exp", Layout.EXPONENTIAL, reserved=("exp",), latex_commands=("exp",)),
    Spelling("log", "log", r"\log", Layout.OPERATOR, aliases=("ln",), reserved=("log", "ln"),
             latex_commands=("log", "ln", "lg")),
    Spelling("sqrt", "sqrt", r"\sqrt", Layout.ROOT, reserved=("sqrt",)),
    Spelling("abs", "Abs", r"\lvert \rvert", Layout.FENCE, aliases=("Abs",), reserved=("abs",),
             latex_sign="|"),
    Spelling("floor", "floor", r"\lfloor \rfloor", Layout.FENCE, reserved=("floor",),
             latex_sign=r"\lfloor", rounds=True),
    Spelling("ceil", "ceiling", r"\lceil \rceil", Layout.FENCE, aliases=("ceiling",),
             reserved=("ceil",), latex_sign=r"\lceil", rounds=True),
    Spelling("min", "Min", r"\min", Layout.SET, aliases=("Min",), reserved=("min",),
             latex_commands=("min",), latex_sign=r"\wedge"),
    Spelling("max", "Max", r"\max", Layout.SET, aliases=("Max",), reserved=("max",),
             latex_commands=("max",), latex_sign=r"\vee"),
    Spelling("lambertw", "LambertW", r"\operatorname{W}", Layout.BRANCH, aliases=("LambertW",),
             reserved=("lambertw",), latex_called=("Wrm",), branches=(0, -1)),
    _operator("cosh"),
    _operator("sinh"),
    _operator("tanh"),
    Spelling("erf", "erf", r"\operatorname{erf}", latex_called=("erf",)),
    Spelling("erfc", "erfc", r"\operatorname{erfc}", latex_called=("erfc",)),
    Spelling("Phi", "", r"\Phi"),
    Spelling("kl", "", r"\operatorname{kl}"),
    Spelling("Gamma", "gamma", r"\Gamma", aliases=("gamma",)),
    Spelling("digamma", "digamma", r"\operatorname{digamma}", latex_called=("digamma",)),
    Spelling("factorial", "factorial", "!", Layout.POSTFIX),
    Spelling("binomial", "binomial", r"\binom", Layout.BINOMIAL),
    Spelling("binomial_cdf", "", r"\operatorname{binomcdf}", latex_called=("binomcdf",)),
    Spelling("binomial_sf", "", r"\operatorname{binomsf}", latex_called=("binomsf",)),
    *(_circular(op, op) for op in ("sin", "cos", "tan")),
    *(_circular("a" + op, "arc" + op) for op in ("sin", "cos", "tan")),
)
# fmt: on
LOGARITHMS = {"log2": 2, "log10": 10}  # names in text that carry their base

SPELLINGS = {row.op: row for row in _ROWS}
BY_NAME = {name: row for row in _ROWS for name in (row.op, *row.aliases)}
BY_LATEX_COMMAND = {name: row for row in _ROWS for name in row.latex_commands}
BY_LATEX_CALL = {name: row for row in _ROWS for name in row.latex_called}
RESERVED = frozenset(name for row in _ROWS for name in row.reserved)


def laid_out(*layouts: Layout) -> dict[str, Spelling]:
    return {op: row for op, row in SPELLINGS.items() if row.layout in layouts}


def by_latex_sign(layout: Layout) -> dict[str, str]:
    return {row.latex_sign: op for op, row in laid_out(layout).items()}
