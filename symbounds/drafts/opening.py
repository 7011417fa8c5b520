"""Check the displayed steps of a draft: a file, a chapter, a folder or an archive."""

import os
import re
from pathlib import Path

from symbounds.drafts.checking import Progress, silently
from symbounds.drafts.outcome import DraftReport
from symbounds.drafts.sources.project import Project
from symbounds.errors import InputError
from symbounds.syntax import formats
from symbounds.syntax.inputs import to_seconds
from symbounds.syntax.latex.read.files import Files


def check_draft(
    path: str | os.PathLike[str],
    *,
    timeout: float = 10,
    jobs: int | None = None,
    root: str | os.PathLike[str] | None = None,
) -> DraftReport:
    """Check each displayed relation of a draft, with ``timeout`` seconds a step.

    A draft is a .tex, .md or .ipynb file, a folder, or a .zip, .tar or .gz archive. A chapter takes
    its macros from its main file, which is looked for unless ``root`` names it.

    The report has ``steps`` (each with ``file``, ``line``, ``claim``, ``status``, ``reason``,
    ``witness``, ``slip`` and ``read``), ``findings``, ``passed_over``, ``counts``, and ``warnings``
    about the parts that were not read. It is false if a step is refuted, undefined or vacuous, or
    if text that may have steps was not read. Raises ``InputError`` if the file or a ``% symbounds``
    comment cannot be used.
    """
    return check_file(path, timeout, jobs, root=root)


def check_file(
    path: object,
    timeout: float,
    jobs: int | None,
    progress: Progress = silently,
    root: object = None,
    files: Files | None = None,
) -> DraftReport:
    draft, seconds = _to_path(path), to_seconds(timeout)
    main = None if root is None else _to_path(root)
    is_folder, suffix = os.path.isdir(draft), draft.suffix.lower()
    if main and (is_folder or {suffix, main.suffix.lower()} - {*formats.LATEX}):
        raise InputError("a root is the main .tex file of one chapter, which is a .tex file too")
    if is_folder:
        return Project(files or Files(), seconds, jobs, progress).folder(draft, str(draft))
    if suffix not in formats.ARCHIVES:
        return Project(files or Files(), seconds, jobs, progress).file(draft, main)
    from symbounds.drafts.sources.archive import unpacked

    with unpacked(draft) as (folder, warnings):
        return Project(Files(folder), seconds, jobs, progress).folder(folder, str(draft), warnings)


def _to_path(path: object) -> Path:
    name = path.__fspath__() if isinstance(path, os.PathLike) else path
    if not isinstance(name, str):
        raise InputError(f"a draft is given by its path, not by {type(name).__name__}")
    if not name or re.search("[\0\n\ud800-\udc7f\udd00-\udfff]", name):
        raise InputError(f"a draft is given by its path, and {name[:40]!r} is not one")
    return Path(name)
