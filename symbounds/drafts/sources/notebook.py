"""Put the text cells of a Jupyter notebook in LaTeX, and know where each line came from."""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import NamedTuple

from symbounds.drafts.sources import markdown
from symbounds.errors import InputError
from symbounds.syntax.latex.read.source import DraftWarning, Source

_MAGIC = re.compile(r"\s*%%(latex|markdown)\b")


class Place(NamedTuple):
    line: int  # of the .ipynb file
    cell: int  # counting every cell, from 1
    cell_line: int
    text: str


class _String(str):
    """A JSON string that knows where it starts in the file."""

    start: int


def as_latex(source: Source) -> tuple[str, list[DraftWarning], dict[int, Place]]:
    """In a notebook as Jupyter saves it, each line keeps the number that it has in the file."""
    breaks = [found.start() for found in re.finditer("\n", source.text)]
    lines: list[str] = []
    warnings: list[DraftWarning] = []
    places: dict[int, Place] = {}
    for number, kind, pieces in _cells(source):
        text = "".join(pieces)
        magic = _MAGIC.match(text) if kind == "code" else None
        language = magic[1] if magic else kind
        if language not in ("markdown", "latex") or not text.strip():
            continue
        ends = list(accumulate(map(len, pieces)))
        starts = [0, *(found.end() for found in re.finditer("\r\n?|\n", text))]
        owners = [pieces[min(bisect(ends, start), len(pieces) - 1)] for start in starts]
        in_file = [bisect(breaks, piece.start) + 1 for piece in owners]
        lines += [""] * max(in_file[0] - 1 - len(lines), bool(lines))
        cell = Source(text, source.file)
        cell.line = len(lines) + 1
        for k, (line, typed) in enumerate(zip(in_file, cell.text.split("\n"), strict=True)):
            places[cell.line + k] = Place(line, number, k + 1, typed)
        # Each cell on its own, since a fence that one leaves open ends with it.
        latex, faults = markdown.as_latex(cell) if language == "markdown" else (cell.text, [])
        lines += latex.split("\n")
        warnings += faults
    return "\n".join(lines), warnings, places


def _cells(source: Source) -> Iterator[tuple[int, object, list[_String]]]:
    content = _parsed(source)
    cells = content.get("cells") if isinstance(content, dict) else None
    if not isinstance(cells, list):
        is_old = isinstance(content, dict) and "worksheets" in content
        cause = "its format is older than 4; save it in Jupyter" if is_old else "it has no cells"
        raise InputError(f"{source.file} is not read as a notebook: {cause}")
    for number, cell in enumerate(cells, 1):
        text = cell.get("source") if isinstance(cell, dict) else None
        pieces = text if isinstance(text, list) else [text]
        if not all(isinstance(piece, _String) for piece in pieces) or "cell_type" not in cell:
            raise InputError(f"{source.file}: cell {number} has no cell_type, or no source text")
        yield number, cell["cell_type"], [piece for piece in pieces if piece]


def _parsed(source: Source) -> object:
    def located(text: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = scanstring(text, start, strict)
        string = _String(value)
        string.start = start
        return string, end

    decoder = json.JSONDecoder()
    vars(decoder)["parse_string"] = located
    vars(decoder)["scan_once"] = py_make_scanner(decoder)  # the one in C has no such hook
    try:
        return decoder.decode(source.text)
    except json.JSONDecodeError as error:
        place = f"{source.file}:{error.lineno}"
        raise InputError(f"{place}: the notebook is not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        cause = "a number is too long, or the nesting too deep"
        raise InputError(f"{source.file} is not read as a notebook: {cause}") from None
