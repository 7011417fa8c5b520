r"""Find the files that \input and its kin name, where TeX would look for them."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from symbounds.errors import InputError
from symbounds.syntax.latex.read.macros import INPUT_PATH, UNFOLLOWED
from symbounds.syntax.latex.read.source import Token, spelled
from symbounds.syntax.latex.read.stream import made

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.expand import Expander

_SHIPPED_WITH_TEX = {"glyphtounicode", "xy", "xypic", "epsf", "amssym", "amssym.def", "pictex"}
# Bibliographies, figures, indices and packages.
_WITHOUT_STEPS = re.compile(
    r".*\.(bbl|bib|pgf|tikz|(pdf|eps|pstex|pdftex)_t(ex)?|aux|toc|lo[ft]|ind|[gn]ls|sty|cls|cfg|def)"
)


def include(stream: Expander, owner: Token) -> None:
    reading = [source for source in stream.open_files if source.path]
    takes_folder = owner.text.endswith(("import", "from"))
    if takes_folder:
        stream.skip("*")
    directory = _name(stream, owner) if takes_folder else ""
    name = os.path.join(directory, _name(stream, owner))
    is_absolute = takes_folder and not owner.text.startswith(r"\sub")
    imported = () if is_absolute else _imported(stream)
    path = _find(stream, name, imported)
    is_optional = owner.text == r"\InputIfFileExists"
    found, otherwise = [stream.argument(owner) for _ in range(2)] if is_optional else ([], [])
    if path is None:
        stream.push(otherwise)
        if not is_optional and name.removesuffix(".tex") not in _SHIPPED_WITH_TEX:
            message = f"cannot find the file of {owner.text}{{{name}}}"
            stream.warn(owner, message, may_hide_steps=not _WITHOUT_STEPS.fullmatch(name))
            stream.push(made([UNFOLLOWED + owner.text], owner))  # a formula around it has a hole
        return
    if any(source.path and path.samefile(source.path) for source in reading):
        circle = " -> ".join([*(source.file for source in reading), stream.files.name(path)])
        raise InputError(f"{owner.place}: circular {owner.text}: {circle}")
    if takes_folder or owner.text.startswith(r"\subfile"):
        depth = len(Path(os.path.relpath(name, directory or os.path.dirname(name) or ".")).parts)
        imported = (path.parents[min(depth, len(path.parents)) - 1], *imported)
    source = stream.open(path, package=path.suffix in (".sty", ".cls"))
    source.imported = imported
    stream.opened.get(owner.file, source).included.add(source.file)
    stream.push(found)


def exists(stream: Expander, name: list[Token]) -> bool:
    return _find(stream, _expanded(stream, name), _imported(stream)) is not None


def add_folders(stream: Expander, listed: list[Token] | tuple[Token, ...]) -> None:
    r"""Take the folders of \input@path, each in its braces."""
    text = _expanded(stream, [token for token in listed if token.text != INPUT_PATH])
    stream.input_path += re.findall(r"\{([^{}]*)\}", text)


def _imported(stream: Expander) -> tuple[Path, ...]:
    return stream.open_files[-1].imported if stream.open_files else ()


def _find(stream: Expander, name: str, imported: tuple[Path, ...]) -> Path | None:
    if stream.folder is None:
        return None
    listed = (stream.folder / folder for folder in stream.input_path)
    # TeX does not look beside the including file, unless it is run from there.
    beside = (source.path.parent for source in reversed(stream.open_files) if source.path)
    folders = [*imported, stream.folder, *listed, *beside]
    paths = (folder / (name + suffix) for folder in folders for suffix in (".tex", ""))
    return next(filter(stream.files.has, paths), None)


def _name(stream: Expander, owner: Token) -> str:
    if stream.skip("{"):
        return _expanded(stream, stream.until("}", owner))
    tokens, is_quoted = [], False
    while token := stream.raw():
        is_quoted ^= token.text == '"'
        is_macro = token.text in stream.macros or token.text == r"\_"
        if token.text[0] in "}%\\" + " " * (not is_quoted) and not is_macro:
            stream.push([token])
            break
        tokens.append(token)
    return _expanded(stream, tokens)


def _expanded(stream: Expander, name: list[Token]) -> str:
    # TeX drops the space after a command, as in "\jobname .bbl".
    before = [" ", *(token.text for token in name)]
    kept = [t for k, t in enumerate(name) if t.text != " " or not before[k].startswith("\\")]
    return spelled(stream.expansion(kept)).replace('"', "").replace("\\_", "_").strip()
