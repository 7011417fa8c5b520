"""Our LaTeX as MathML, with latex2mathml's output mended for what browsers implement."""

import re
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from symbounds.syntax.spellings import Layout, laid_out

# After \bigl and its kin these come through as their names.
_BRACKETS = {
    r"\lvert": "|", r"\rvert": "|", r"\lVert": "‖", r"\rVert": "‖", r"\lfloor": "⌊",
    r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉", r"\{": "{", r"\}": "}",
}  # fmt: skip
_FUNCTIONS = {row.latex[1:] for row in laid_out(Layout.OPERATOR, Layout.EXPONENTIAL).values()}
_OPENING = {*"([{⌊⌈≤≥<>=≠,"}
_TIGHT = {*"/|‖⌊⌋⌈⌉", "Var", "W", "min", "max"}
_THIN = "0.167em"
_LAYOUT = {
    "accent", "accentunder", "columnalign", "columnlines", "columnspacing", "depth", "displaystyle",
    "fence", "form", "height", "largeop", "linethickness", "lspace", "mathvariant", "maxsize",
    "minsize", "movablelimits", "notation", "rowlines", "rowspacing", "rspace", "scriptlevel",
    "separator", "stretchy", "symmetric", "width",
}  # fmt: skip


@lru_cache(maxsize=4096)
def mathml(tex: str, displayed: bool) -> str:
    tex = tex.replace(r"\operatorname*{arg\,max}", r"\operatorname*{argmax}")
    tex = re.sub(r"(\\(?:sum|prod|sup|inf)|\{argmax\})_", r"\1\\limits_", tex)
    # A bracket of fixed size loses it as the base of a script, unless it is in a group.
    tex = re.sub(r"(\\[bB]igg?r(?:\\[a-zA-Z]+|\\?.))(?=[_^])", r"{\1}", tex)
    root = convert_to_element(tex)  # not as a string, in which markup in \text would come alive
    for element in root.iter():
        _make_inert(element)
    root.attrib = {"displaystyle": "true"} if displayed else {}
    for parent in list(root.iter()):
        children = list(parent)
        for before, element in zip([None, *children], children, strict=False):
            _mend(element, before)
        if parent.tag == "mrow":
            parent[:] = _spaced(children)
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _make_inert(element: Element) -> None:
    """A draft's commands may ask for links, styles and colours; only layout is kept."""
    element.attrib = {key: value for key, value in element.attrib.items() if key in _LAYOUT}
    element.text = element.text and re.sub(
        "&#x[0-9A-Fa-f]+;", lambda m: unescape(m[0]), element.text
    )


def _mend(element: Element, before: Element | None) -> None:
    sign = element.text = _BRACKETS.get(element.text or "", element.text)
    if sign == "1" and element.attrib.pop("mathvariant", "") == "bold":
        element.text = "𝟏"
    elif sign == "*":
        element.text = "∗"
    elif sign == "⟹":
        element.tag = "mo"
    elif sign in ("sup", "inf", "argmax"):
        element.attrib.update(lspace=_THIN, rspace=_THIN, movablelimits="true")
    elif sign == "−" and before is not None and before.text in _OPENING:
        element.attrib.update(lspace="0", rspace="0")
    elif "minsize" in element.attrib:
        space = _THIN if sign == "|" else "0"
        element.attrib.update(symmetric="true", lspace=space, rspace=space)
    elif sign in _TIGHT and "form" not in element.attrib and element.tag == "mo":
        if sign != "|" or "stretchy" not in element.attrib:  # a middle bar keeps its size
            element.attrib.update(lspace="0", rspace="0", stretchy="false")
    elif sign in ("′", "″", "‴"):
        element.tag = "mo"
        element.attrib.update(lspace="0", rspace="0")


def _spaced(children: list[Element]) -> list[Element]:
    """With the thin spaces that TeX puts around log and its like."""

    def is_function(element: Element) -> bool:
        return (element[0] if element.tag == "msub" else element).text in _FUNCTIONS

    spaced = children[:1]
    for left, right in pairwise(children):
        closes = left.tag not in ("mo", "mspace") or left.text in (")", "]")
        if (is_function(left) and right.tag != "mo") or (is_function(right) and closes):
            spaced.append(Element("mspace", width=_THIN))
        spaced.append(right)
    return spaced
