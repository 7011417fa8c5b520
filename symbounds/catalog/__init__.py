"""The results of the two papers, by id. The entries use the public interface alone."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache
from importlib import import_module

from symbounds.budget import CpuSeconds
from symbounds.catalog.index import ALIASES, ENTRIES, TEXTBOOK
from symbounds.chain.records import CheckedResult
from symbounds.chain.result import Result
from symbounds.chain.running import check_scripts
from symbounds.collector import importing
from symbounds.errors import InputError
from symbounds.kernel.problem import Problem
from symbounds.kernel.verdict import Status

_STEP_SECONDS = CpuSeconds(60)


def ids() -> list[str]:
    return list(ENTRIES)


def is_id(text: object) -> bool:
    """Whether the text names an entry, or is shaped like an id and so is no formula."""
    if not isinstance(text, str):
        return False
    name = text.strip().lower()
    return name in ENTRIES or name in ALIASES or bool(re.fullmatch(r"[a-z]\w*(\.[a-z]\w*)+", name))


def _resolve(name: str) -> str:
    if not isinstance(name, str):
        raise InputError(f"the name of a result must be text, not {type(name).__name__}")
    key = name.strip().lower()
    key = ALIASES.get(key, key)
    if key in ENTRIES:
        return key
    close = [id for id in ENTRIES if id.partition(".")[2] == key]
    close += get_close_matches(key, [*ENTRIES, *ALIASES], n=3)
    advice = (
        f"did you mean {' or '.join(dict.fromkeys(close))}?"
        if close
        else "'symbounds list' lists them all"
    )
    raise InputError(f"there is no result {name[:60]!r}; {advice}")


@cache
def _results_in(module: str) -> dict[str, Result]:
    with importing():
        values = vars(import_module(f"symbounds.catalog.{module}")).values()
    return {value.statement.id: value for value in values if isinstance(value, Result)}


def get(name: str) -> Result:
    """The entry with this id or common name."""
    id = _resolve(name)
    return _results_in(ENTRIES[id][0])[id]


def result(name: str) -> Result:
    """The catalogue's entry with this id or common name, such as "lauer.thm3" or "hoeffding"."""
    return get(name)


def result_ids(words: str = "") -> list[str]:
    """The ids of the catalogue, in reading order. With ``words``, those that mention them all.

    They are looked for in a result's id, common names, title and source, in either case.
    "textbook" gives the standard results.
    """
    if not isinstance(words, str):
        raise InputError(f"the words to look for must be text, not {type(words).__name__}")
    wanted = _spelling(words).split()
    return [id for id in ENTRIES if all(word in _keywords(id) for word in wanted)]


def _keywords(id: str) -> str:
    statement = get(id).statement
    names = [name for name, meant in ALIASES.items() if meant == id]
    shelf = "textbook" if id in TEXTBOOK else ""
    return _spelling(" ".join([id, *names, shelf, statement.title, statement.source]))


def _spelling(text: str) -> str:
    """So that "sub-Gaussian" finds "subgaussian", and "PAC-Bayes" finds "pac_bayes"."""
    return re.sub(r"[-_'\u2013\u2019]", "", text.casefold())


def standard_results() -> list[tuple[str, str, Problem]]:
    """What an open step is tried against: each id, with its title and what it says."""
    return [(id, get(id).statement.title, get(id)._script.problem()) for id in TEXTBOOK]


def documented(name: str) -> Status:
    """The status that the docs give. ``verify`` computes the real one, and compares."""
    return Status(ENTRIES[_resolve(name)][1])


def verify(
    names: Sequence[str],
    without: Sequence[str] = (),
    jobs: int | None = None,
    progress: Callable[[CheckedResult], object] | None = None,
) -> list[CheckedResult]:
    scripts = [get(name)._script.without(without) for name in names]
    return check_scripts(scripts, _STEP_SECONDS, jobs, progress)
