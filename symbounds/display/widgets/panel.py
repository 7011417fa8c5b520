"""Controls above a view that follows them."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from symbounds.collector import importing
from symbounds.display.html import text
from symbounds.display.notebook import page
from symbounds.errors import InputError

if TYPE_CHECKING:
    from ipywidgets import SelectionSlider, ValueWidget, Widget


class View(NamedTuple):
    html: str
    png: bytes = b""
    width: int = 0  # of the picture on the page, in pixels


Setting = TypeVar("Setting")  # what a control holds

# A dead widget is bare text, such as "model not found". The spare picture then shows in its place.
_SPARE = """
.jp-OutputArea-child .sb-spare {display: block !important}
.jp-OutputArea-child:has(.sb-spare):has(+ * .jp-OutputArea-output *),
.jp-OutputArea-child:has(.sb-spare) + :not(:has(.jp-OutputArea-output *)) {display: none}
"""


def toolkit() -> ModuleType:
    try:
        with importing():
            import ipywidgets
    except ImportError:
        raise ImportError(
            "sb.explore needs ipywidgets: install symbounds with its 'notebook' extra, "
            "or run 'pip install ipywidgets'"
        ) from None
    return ipywidgets


def slider(name: str, options: Sequence[tuple[str, object]], value: object) -> SelectionSlider:
    layout = {"width": "32em", "max_width": "98%"}
    return toolkit().SelectionSlider(options=options, value=value, description=name, layout=layout)


class Panel(Generic[Setting]):
    """Public: ``controls``, the ipywidgets by name, and ``widget``, for a layout of your own."""

    def __init__(
        self,
        controls: Mapping[str, ValueWidget],
        render: Callable[[dict[str, Setting]], View],
        *,
        rows: Sequence[Widget] = (),
        waiting: str = "",
    ) -> None:
        widgets = toolkit()
        self.controls, self._render, self._waiting = dict(controls), render, waiting
        view = render(self._values())  # here a fault is the caller's, and is raised
        # An Image is swapped in place; an Output would flicker, but it alone typesets maths.
        self._picture = widgets.Image(format="png", width=view.width)
        self._words = widgets.HTML() if view.png else widgets.Output()
        shown = [self._picture, self._words] if view.png else [self._words]
        self.widget = widgets.VBox([*(rows or self.controls.values()), *shown])
        self._show(view)
        for control in self.controls.values():
            control.observe(self._update, names="value")

    def _values(self) -> dict[str, Setting]:
        return {name: control.value for name, control in self.controls.items()}

    def _update(self, _: object) -> None:
        if self._waiting:
            self._show(View(f"<p>{text(self._waiting)}</p>"))
        try:
            self._show(self._render(self._values()))
        except InputError as error:  # JupyterLab would put it in a log that nobody has open
            self._show(View(f"<p><b>No answer:</b> {text(error)}</p>"))
        except KeyboardInterrupt:
            self._show(View("<p>Interrupted.</p>"))

    def _show(self, view: View) -> None:
        self._view = view
        words = page(view.html)
        if isinstance(self._words, toolkit().Output):
            data = {"text/html": words}
            self._words.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)
            return
        self._words.value = words
        self._picture.layout.visibility = "visible" if view.png else "hidden"
        if view.png:
            self._picture.value = view.png

    def _repr_html_(self) -> str:
        """The present view, for a reader with no kernel."""
        view, names = self._view, text(", ".join(self.controls))
        source = f"data:image/png;base64,{b64encode(view.png).decode()}"
        picture = f'<img src="{source}" width="{view.width}" alt="A plot">' if view.png else ""
        note = f"<p><small>A still picture. Run the cell for its controls: {names}.</small></p>"
        return page(note + picture + view.html)

    def _repr_mimebundle_(self, **options: object) -> dict[str, object]:
        from IPython import get_ipython
        from IPython.display import publish_display_data

        # JupyterLab prefers even a dead widget to the picture in the same output.
        if hasattr(get_ipython(), "kernel"):
            spare = f'<div class="sb-spare" style="display:none">{self._repr_html_()}</div>'
            publish_display_data({"text/html": f"<style>{_SPARE}</style>{spare}"})
        return {**self.widget._repr_mimebundle_(**options), "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<Widget with the controls {', '.join(self.controls)}; run the cell to use them>"
