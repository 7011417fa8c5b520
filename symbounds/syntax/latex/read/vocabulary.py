"""What LaTeX's commands and Unicode's signs mean in a formula."""

import re
import unicodedata

from symbounds.syntax.spellings import BY_LATEX_CALL, BY_LATEX_COMMAND


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, group in groups.items() for spelling in group.split()}


GREEK = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda "
    "mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta "
    "Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda varPi "
    "varSigma varPhi varPsi varOmega ell hbar imath jmath"
)
RELATIONS = _table({
    "le": r"\le \leq \leqslant \leqq ≤ ⩽ ≦", "ge": r"\ge \geq \geqslant \geqq ≥ ⩾ ≧",
    "lt": r"< \lt \lneq", "gt": r"> \gt \gneq", "eq": "=", "ne": r"\ne \neq ≠",
    "defines": r"\coloneqq \coloneq \colonequals \triangleq \doteq \defeq \equiv ≔ ≜ ≝ ≡",
    "defined": r"\eqqcolon \eqcolon \equalscolon ≕",
    "in": r"\in ∈", "independent": r"\perp \Perp \upmodels ⊥ ⫫",
    "rough": r"\lesssim \gtrsim \lessapprox \gtrapprox \approx \simeq \asymp \ll \gg \propto \cong "
             "≲ ≳ ≈ ≃ ≍ ≪ ≫ ∝",
    "order": r"\preceq \succeq \prec \succ \preccurlyeq \succcurlyeq \nleq \ngeq \nless \ngtr ⪯ ⪰",
    "other": r"\notin \ni \subset \subseteq \subsetneq \supset \supseteq \sim \to \rightarrow "
             r"\longrightarrow \mapsto \longmapsto \leftarrow \gets \uparrow \downarrow \leadsto "
             r"\xrightarrow \rightsquigarrow \nearrow \searrow ⊂ ⊆ ∉ → ∼ ↦ ←",
})  # fmt: skip
LOGIC = _table({
    "implies": r"\Rightarrow \Longrightarrow \implies ⇒ ⟹",
    "iff": r"\Leftrightarrow \Longleftrightarrow \iff ⇔ ⟺",
    "if": r"\Leftarrow \Longleftarrow \impliedby ⇐",
    "forall": r"\forall ∀", "exists": r"\exists ∃",
})  # fmt: skip
SIGNS = _table({
    "+": "+", "-": "- − – ‐", "*": r"* \ast \cdot \times \cdotp \centerdot × · ⋅ ∗ ∙",
    "/": r"/ \div \slash ÷ ∕ ⁄", ",": ",", ";": ";", ":": r": \colon \vcentcolon",
    "!": "!", ".": ".",
    r"\wedge": r"\wedge \land ∧", r"\vee": r"\vee \lor ∨", r"\cap": r"\cap ∩", r"\cup": r"\cup ∪",
    r"\neg": r"\neg \lnot ¬", r"\mid": r"\mid ∣", r"\%": r"\%", r"\infty": r"\infty ∞",
    r"\dots": r"\dots \ldots \cdots \dotsc \dotsb \dotsm \vdots \ddots \hdots \dotso … ⋯",
    r"\prime": r"\prime", r"\dagger": r"\dagger \dag †", r"\top": r"\top \intercal ⊤",
    r"\nabla": r"\nabla ∇", r"\partial": r"\partial ∂", r"\circ": r"\circ ∘",
    r"\otimes": r"\otimes ⊗", r"\odot": r"\odot ⊙", r"\pm": r"\pm ±", r"\mp": r"\mp",
    r"\star": r"\star ⋆", r"\bullet": r"\bullet •",
    r"\setminus": r"\setminus \backslash \smallsetminus ∖",
    r"\over": r"\over", r"\choose": r"\choose", r"\int": r"\int \iint \oint ∫",
})  # fmt: skip
OPENING = _table({
    "(": r"( \lparen", "[": r"[ \lbrack", r"\{": r"\{ \lbrace", r"\lfloor": r"\lfloor ⌊",
    r"\lceil": r"\lceil ⌈", r"\langle": r"\langle ⟨", r"\llbracket": r"\llbracket",
})  # fmt: skip
CLOSING = _table({
    ")": r") \rparen", "]": r"] \rbrack", r"\}": r"\} \rbrace", r"\rfloor": r"\rfloor ⌋",
    r"\rceil": r"\rceil ⌉", r"\rangle": r"\rangle ⟩", r"\rrbracket": r"\rrbracket",
})  # fmt: skip
BARS = _table({"|": r"| \vert \lvert \rvert", r"\|": r"\| \Vert \lVert \rVert \parallel ‖ ∥"})
SIZES = _commands("left right middle mleft mright") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac sfrac")
BINOMIALS = _commands("binom dbinom tbinom")
ACCENTS = _table({
    "hat": r"\hat \widehat \Hat", "bar": r"\bar \overline \widebar \Bar",
    "tilde": r"\tilde \widetilde \Tilde", "vec": r"\vec \Vec \overrightarrow",
    "check": r"\check \widecheck", "dot": r"\dot", "ddot": r"\ddot",
    "breve": r"\breve", "under": r"\underline \underbar", "ring": r"\mathring",
    "acute": r"\acute", "grave": r"\grave",
})  # fmt: skip
FONTS = _table({
    "cal": r"\mathcal \cal", "scr": r"\mathscr", "frak": r"\mathfrak", "bold": r"\mathbf \bf \bold",
    "bm": r"\boldsymbol \bm \pmb", "bb": r"\mathbb \Bbb \mathbbm \mathds", "sf": r"\mathsf \sf",
    "rm": r"\mathrm \rm \operatorname \operatornamewithlimits \mathup",
    "it": r"\mathit \it \mathnormal", "tt": r"\mathtt \tt",
})  # fmt: skip
ALPHABET = "\\alphabet "  # before the name of a font that the draft declares
FONT_SWITCHES = _commands("cal bf sf rm it tt")
TEXTS = _commands("text textrm textit textbf textsf texttt textsc textup textnormal mbox hbox emph")
# TeX's commands for functions, and words for those that it has no command for. One that has no
# row among the spellings is read as a function of which nothing is known.
FUNCTIONS = {
    *BY_LATEX_COMMAND, "sin", "cos", "tan", "cot", "sec", "csc", "coth", "arcsin", "arccos",
    "arctan", "det", "dim", "deg", "ker", "gcd", "arg", "#", "angle",
}  # fmt: skip
UPRIGHT_FUNCTIONS = {
    *BY_LATEX_CALL, "sgn", "sign", "diag", "tr", "Tr", "trace", "rank", "mod", "relu", "ReLU",
}  # fmt: skip
# Letters that are mostly numbers, whatever follows them.
COEFFICIENTS = {"eta", "lambda", "alpha", "beta", "gamma", "epsilon", "varepsilon", "kappa", *"nt"}
DIFFERENTIALS = ("d", "drm")
ORDERS = re.compile(r"(O|Ocal|Orm|Oscr|o|Omega|Theta)(tilde)?")
BINDERS = {"sum", "prod", "sup", "inf", "max", "min", "lim", "limsup", "liminf", "argmax", "argmin"}
OF_EVENTS = {"bigcup": "exists", "bigcap": "forall"}
OPERATORS = {*FUNCTIONS, *BINDERS, *OF_EVENTS, "Pr"}
GAPS = _commands("quad qquad hfill")
THIN_SPACES = _commands(", ; : > thinspace medspace thickspace enspace enskip") | {"~", "\\ "}
SILENT = _commands(
    "! displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag "
    "allowbreak nobreak relax qedhere qed mathstrut strut negthinspace negmedspace negthickspace "
    "protect xspace small footnotesize scriptsize tiny normalsize large Large par delimsize "
    "centering noindent allowdisplaybreaks ignorespaces unskip boldmath unboldmath / - "
    "IEEEyesnumber IEEEnonumber IEEEyessubnumber numberthis nobreakspace normalfont"
)
END_MARKS = _commands("square blacksquare Box checkmark")  # operators, unless they end a row
SILENT_WITH_ARGUMENTS = dict.fromkeys(
    _commands(
        "label vspace vphantom color noalign footnote stepcounter refstepcounter mspace index"
    ),
    1,
) | {r"\addtocounter": 2, r"\setcounter": 2}
# They print their last argument as it is; the number is how many arguments come before it.
WRAPPERS = dict.fromkeys(
    _commands(
        "ensuremath mathop mathrel mathbin mathord mathopen mathclose mathinner mathpunct smash "
        "lefteqn mathclap mathllap mathrlap shoveleft shoveright boxed Aboxed fbox cramped "
        "cancel bcancel xcancel"
    ),
    0,
) | {r"\textcolor": 1, r"\mathcolor": 1, r"\colorbox": 1, r"\scalebox": 1, r"\resizebox": 2}
WRAPPERS |= {r"\raisebox": 1}
BRACES = _commands("underbrace overbrace underbracket overbracket")
ROW_ENVIRONMENTS = frozenset({"split", "aligned", "gathered", "alignedat", "multlined"})
# The value is the number of arguments after \begin{...}.
DISPLAYS = dict.fromkeys(
    ("equation", "align", "gather", "multline", "eqnarray", "displaymath", "flalign", "dmath"), 0
) | {"alignat": 1, "xalignat": 1, "IEEEeqnarray": 1, "empheq": 1}
VERBATIM = {"verbatim", "Verbatim", "lstlisting", "minted", "comment", "filecontents", "alltt"}
INPUTS = _commands(
    "input include subfile subfileinclude InputIfFileExists import subimport inputfrom "
    "subinputfrom includefrom subincludefrom"
)

SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ", "0123456789+-ni", strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼₖₜ", "0123456789+-nijkt", strict=True))
_SPELLED = {
    "ϵ": r"\epsilon", "ε": r"\varepsilon", "ϕ": r"\phi", "φ": r"\varphi", "ϑ": r"\vartheta",
    "µ": r"\mu", "ℓ": r"\ell", "∑": r"\sum", "∏": r"\prod", "√": r"\surd", "′": "'", "’": "'",
    "∆": r"\Delta", "ℯ": "e",
}  # fmt: skip
_STYLES = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD": r"\mathbf"}


def in_latex(character: str) -> str:
    """The LaTeX for a Unicode letter or fraction; other characters come back as they are."""
    if character in _SPELLED:
        return _SPELLED[character]
    name, plain = unicodedata.name(character, ""), unicodedata.normalize("NFKC", character)
    if name.startswith("VULGAR FRACTION"):
        return r"\frac{{{}}}{{{}}}".format(*plain.split("⁄"))
    if name.startswith(("GREEK SMALL LETTER", "GREEK CAPITAL LETTER")):
        word = name.split(" LETTER ")[1].lower().replace("lamda", "lambda")
        command = "\\" + (word if "SMALL" in name else word.capitalize())
        return command if command in GREEK else character
    if plain != character and len(plain) == 1 and name.startswith(("MATHEMATICAL", *_STYLES)):
        font = next((font for style, font in _STYLES.items() if style in name), "")
        if font or "ITALIC" in name:
            return f"{font}{{{in_latex(plain)}}}"
    return character
