"""LaTeX as the value of a notebook's cell."""

from html import escape
from typing import Protocol

# An untrusted notebook drops the handler; one click on the text still selects all of it.
_COPY = (
    "const code=this.nextElementSibling;getSelection().selectAllChildren(code);"
    "const say=done=>{this.textContent=done?'Copied':'Selected: press Ctrl+C'};"
    "navigator.clipboard?navigator.clipboard.writeText(code.textContent)"
    ".then(()=>say(true),()=>say(false)):say(false)"
)
_BOX = (
    "user-select:all;-webkit-user-select:all;white-space:pre-wrap;overflow-wrap:anywhere;"
    "text-align:left;margin:.3em 0;padding:.6em;border:1px solid #8886"
)


class _Printer(Protocol):
    def text(self, text: str) -> None: ...


class Source(str):
    """A string that a notebook shows line by line, ready to be copied, and does not typeset."""

    __slots__ = ()

    def _repr_pretty_(self, printer: _Printer, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return (
            f'<div><button type="button" onclick="{escape(_COPY)}">Copy LaTeX</button>'
            f'<pre class="tex2jax_ignore mathjax_ignore" style="{_BOX}">{escape(self)}</pre></div>'
        )
