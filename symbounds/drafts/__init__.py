"""Check the displayed steps of a draft in LaTeX or Markdown."""

import os
import re
from pathlib import Path

from symbounds.drafts.checking import Progress, check_document, silently
from symbounds.drafts.outcome import DraftReport
from symbounds.errors import InputError
from symbounds.syntax.inputs import to_seconds


def check_draft(
    path: str | os.PathLike[str], *, timeout: float = 10, jobs: int | None = None
) -> DraftReport:
    """Check each displayed relation of a .tex or .md file, with ``timeout`` seconds a step.

    The report has ``steps`` (each with ``file``, ``line``, ``claim``, ``status``, ``reason``,
    ``witness``, ``slip`` and ``read``), ``passed_over``, ``counts``, and ``warnings`` about the
    parts that were not read. Raises ``InputError`` if the file or a ``% symbounds`` comment cannot
    be used.
    """
    return check_file(path, timeout, jobs)


def check_file(
    path: object, timeout: float, jobs: int | None, progress: Progress = silently
) -> DraftReport:
    name = path.__fspath__() if isinstance(path, os.PathLike) else path
    if not isinstance(name, str):
        raise InputError(f"a draft is given by its path, not by {type(name).__name__}")
    if not name or re.search("[\0\n\ud800-\udc7f\udd00-\udfff]", name):
        raise InputError(f"a draft is given by its path, and {name[:40]!r} is not one")
    seconds = to_seconds(timeout)
    return check_document(Path(name), seconds, jobs, progress)
