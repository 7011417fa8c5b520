"""A figure whose curves move. Axes and legend are drawn once, since typesetting them is slow."""

from __future__ import annotations

import io
from collections.abc import Sequence

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from symbounds.display.plots import canvas

WIDTH = 640  # on the page
_INCHES, _DPI = 6.4, 125


class Stage:
    """Set up ``ax``, then ``freeze()``; each ``frame`` then draws only what moves."""

    def __init__(self, labels: Sequence[str]) -> None:
        tall = sum(0.42 if "frac" in label else 0.24 * (1 + label.count("\n")) for label in labels)
        figure = Figure((_INCHES, 3.5 + tall), _DPI, facecolor="white", layout="constrained")
        self._surface = FigureCanvasAgg(figure)
        self.ax = canvas.axes(figure.subplots())
        self._lines = [
            self.ax.plot([], [], label=label, **canvas.style(k))[0]
            for k, label in enumerate(labels)
        ]
        self._dots = [self.ax.plot([], [], "o", color=line.get_color())[0] for line in self._lines]

    def freeze(self) -> None:
        canvas.legend(self.ax)
        self._surface.draw()
        self._background = self._surface.copy_from_bbox(self.ax.figure.bbox)
        upright = self.ax.get_xaxis_transform()
        (self._cursor,) = self.ax.plot(
            [], [], color="0.45", linewidth=0.8, transform=upright, scalex=False, scaley=False
        )

    def frame(
        self, xs: Sequence[float], curves: Sequence[Sequence[float]], x: float, ys: Sequence[float]
    ) -> bytes:
        """The curves as a PNG, with a dot on each at ``x``."""
        self._surface.restore_region(self._background)
        self._cursor.set_data([x, x], [0, 1])
        for line, dot, heights, y in zip(self._lines, self._dots, curves, ys, strict=True):
            line.set_data(xs, heights)
            dot.set_data([x], [y])
        for artist in (self._cursor, *self._lines, *self._dots):
            self.ax.draw_artist(artist)
        out, size = io.BytesIO(), self._surface.get_width_height()
        picture = Image.frombytes("RGBA", size, bytes(self._surface.buffer_rgba())).convert("RGB")
        picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(out, "png", compress_level=3)
        return out.getvalue()
