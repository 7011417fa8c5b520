"""List the drafts in a folder."""

import os
from pathlib import Path

from symbounds.drafts.sources.roots import precedence
from symbounds.errors import InputError
from symbounds.syntax import formats
from symbounds.syntax.latex.read.files import Files
from symbounds.syntax.latex.read.source import DraftWarning

MAX_DRAFTS = 1_000
MAX_ENTRIES = 100_000
_NOT_THE_AUTHORS = {"node_modules", "site-packages", "__MACOSX", "__pycache__", "_build"}


def drafts_in(folder: Path, files: Files, label: str) -> tuple[list[Path], list[DraftWarning]]:
    """Hidden files are left out, and no link to a folder is followed. Errors name ``label``."""
    found: list[Path] = []
    warnings: list[DraftWarning] = []
    waiting, entries = [folder], 0
    while waiting:
        current = waiting.pop()
        try:
            listed = list(os.scandir(current))
        except OSError as error:
            message = f"cannot read the folder: {error.strerror}"
            if current is folder:
                raise InputError(f"{label}: {message}") from None
            warnings.append(DraftWarning(files.name(current), 1, message, True))
            continue
        entries += len(listed)
        for entry in listed:
            path = current / entry.name
            if entry.name.startswith(".") or entry.name in _NOT_THE_AUTHORS:
                continue
            if entry.is_dir(follow_symlinks=False):
                waiting.append(path)
            elif path.suffix.lower() in formats.DRAFTS:
                found.append(path)
        if len(found) > MAX_DRAFTS or entries > MAX_ENTRIES:
            limit = f"{MAX_DRAFTS:,} drafts" if found[MAX_DRAFTS:] else f"{MAX_ENTRIES:,} files"
            raise InputError(f"{label} has more than {limit}; give a folder or a file inside it")
    if not found:
        raise InputError(f"{label} has no LaTeX or Markdown file, and no notebook")
    return sorted(found, key=precedence), warnings
