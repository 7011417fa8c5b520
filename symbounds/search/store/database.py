"""Entries by key, in one SQLite file. Whatever goes wrong with it costs only the entries."""

from __future__ import annotations

import hmac
import os
import sqlite3
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from symbounds.search.store.sealing import new_secret, seal, secret_of
from symbounds.search.worker.serve import in_worker

FOLDER_VARIABLE = "SYMBOUNDS_CACHE"
FORMAT = 1  # of the file and of its entries
MOST_BYTES = 200 * 2**20
LARGEST_ENTRY = 4 * 2**20
_NAMES = ("symbounds-proofs.sqlite3", "symbounds-proofs-2.sqlite3", "symbounds-proofs-3.sqlite3")
_APPLICATION = b"symb"
_SCHEMA = [
    "CREATE TABLE entries (key BLOB UNIQUE, used, seconds, version, digest, data)",
    "CREATE INDEX by_use ON entries (used)",
]
_LOCK_SECONDS = 1.0
_REST_SECONDS = 30.0  # after a lock was waited for in vain
_FLUSH_SECONDS = 1.0
_FRESH_SECONDS = 3600  # a use is noted this seldom, since that rewrites the entry

_refusals: list[object] = []  # one for each ``no_cache`` that is in force
_resting: dict[Path, float] = {}


class Entry(NamedTuple):
    """What is left open in ``data`` was left so by this version, within these seconds."""

    data: bytes
    seconds: float = 0.0
    version: str = ""


@contextmanager
def no_cache() -> Iterator[None]:
    """Inside ``with no_cache():``, no thread of this process reads or writes stored proofs."""
    _refusals.append(None)
    try:
        yield
    finally:
        _refusals.pop()


def is_in_use() -> bool:
    """A worker never opens the store: only its parent knows whether the user allows that."""
    return not (_refusals or in_worker())


def folder() -> Path:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(os.path.expanduser(chosen))
    from platformdirs import user_cache_path

    return user_cache_path("symbounds")


def fetch(keys: Iterable[bytes | None]) -> dict[bytes, Entry]:
    """The entries that are there, under their own key and with a whole seal."""
    found: dict[bytes, Entry] = {}

    def read(database: sqlite3.Connection, path: Path) -> None:
        if (secret := secret_of(path)) is None:
            return
        now, stale = int(time.time()), []
        query = (
            "SELECT used BETWEEN ? AND ?, digest, data, seconds, version FROM entries"
            " WHERE key = ? AND length(data) <= ?"
        )
        for key in wanted:
            with suppress(sqlite3.DataError):  # a value beyond the connection's limit
                row = database.execute(query, (now - _FRESH_SECONDS, now, key, LARGEST_ENTRY))
                for is_fresh, digest, data, seconds, version in row.fetchall():
                    is_typed = {type(digest), type(data), type(version)} == {bytes}
                    is_typed &= type(seconds) is float
                    entry = is_typed and Entry(data, seconds, version.decode("ascii", "ignore"))
                    if entry and hmac.compare_digest(digest, _digest(secret, key, entry)):
                        found[key] = entry
                        stale += [] if is_fresh else [(now, key)]
        if stale:
            with _transaction(database):
                database.executemany("UPDATE entries SET used = ? WHERE key = ?", stale)

    if wanted := list(dict.fromkeys(filter(None, keys))):
        _with_database(read, create=False)
    return found


def keep(entries: Mapping[bytes, Entry]) -> None:
    def write(database: sqlite3.Connection, path: Path) -> None:
        with _transaction(database):
            if (secret := secret_of(path) or new_secret(path)) is None:
                return
            rows = (
                (
                    key,
                    int(time.time()),
                    float(e.seconds),
                    e.version,
                    _digest(secret, key, e),
                    e.data,
                )
                for key, e in small.items()
            )
            database.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)
            _evict(database)

    if small := {key: entry for key, entry in entries.items() if len(entry.data) <= LARGEST_ENTRY}:
        _with_database(write, create=True)


@contextmanager
def keeping() -> Iterator[Callable[[bytes | None, Entry | None], None]]:
    """``keep`` for entries that come one by one. Those before a Ctrl-C are kept too."""
    waiting: dict[bytes, Entry] = {}
    flushed = time.monotonic()

    def add(key: bytes | None, entry: Entry | None) -> None:
        nonlocal flushed
        if key and entry:
            waiting[key] = entry
        if time.monotonic() - flushed > _FLUSH_SECONDS:
            keep(waiting)
            waiting.clear()
            flushed = time.monotonic()

    try:
        yield add
    finally:
        keep(waiting)


def _digest(secret: bytes, key: bytes, entry: Entry) -> bytes:
    return seal(secret, key, f"{float(entry.seconds)} {entry.version}".encode(), entry.data)


@contextmanager
def _transaction(database: sqlite3.Connection) -> Iterator[None]:
    with database:
        database.execute("BEGIN IMMEDIATE")
        yield


def _evict(database: sqlite3.Connection) -> None:
    """The entries that were used longest ago go, a tenth at a time."""

    def size() -> int:
        names = ("page_count", "freelist_count", "page_size")
        pages, free, each = (database.execute(f"PRAGMA {name}").fetchone()[0] for name in names)
        return int((pages - free) * each)

    oldest = (
        "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY used, rowid"
        " LIMIT (SELECT count(*)/10 + 1 FROM entries))"
    )
    while size() > MOST_BYTES and database.execute(oldest).rowcount:
        pass


def _with_database(action: Callable[[sqlite3.Connection, Path], None], create: bool) -> None:
    """Each use has its own connection, so threads, forks and a deleted folder need no care."""
    if not is_in_use():
        return
    with suppress(OSError, RuntimeError, ValueError):  # there may be no home folder
        home = folder()
        if time.monotonic() < _resting.get(home, 0) or not (path := _own_file(home, create)):
            return
        try:
            with closing(_connect(path)) as database:
                action(database, path)
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                _resting[home] = time.monotonic() + _REST_SECONDS
            elif code in _DAMAGE and _is_marked(path):
                path.unlink()


_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _own_file(home: Path, create: bool) -> Path | None:
    """The first name that no file of the user's has, nor a store of another format."""
    for path in (home / name for name in _NAMES):
        if create and _is_empty(path):  # as a power cut may leave it
            path.unlink(missing_ok=True)
        if not os.path.lexists(path):
            if not create:
                return None
            _create(path)
        if _is_marked(path):
            return path
    return None


def _is_empty(path: Path) -> bool:
    with suppress(FileNotFoundError):
        about = path.lstat()
        return stat.S_ISREG(about.st_mode) and not about.st_size
    return False


def _is_marked(path: Path) -> bool:
    """SQLite reads the header: closing the file in any other way would drop a thread's locks."""
    if not stat.S_ISREG(path.lstat().st_mode):
        return False
    uri = f"{path.absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as database:
        database.execute("PRAGMA writable_schema = ON")  # or a file that was cut short has no mark
        marks = [database.execute(f"PRAGMA {name}").fetchone()[0] for name in _MARKS]
        return marks == list(_MARKS.values())
    return False


_MARKS = {"application_id": int.from_bytes(_APPLICATION), "user_version": FORMAT}


def _create(path: Path) -> None:
    """It appears whole or not at all, and in the place of nothing."""
    with closing(sqlite3.connect(":memory:")) as empty:
        for statement in (*_SCHEMA, *(f"PRAGMA {name} = {n}" for name, n in _MARKS.items())):
            empty.execute(statement)
        content = empty.serialize()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    scratch = path.with_name(f"{path.name}.{os.urandom(8).hex()}")
    try:
        with open(os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(content)
        with suppress(FileExistsError):
            os.link(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def _connect(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=rw"
    database = sqlite3.connect(uri, _LOCK_SECONDS, isolation_level=None, uri=True)
    try:
        database.text_factory = bytes
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2 * LARGEST_ENTRY)
        database.execute("PRAGMA synchronous = OFF")  # a power cut may cost the file; a kill cannot
        schema = database.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL LIMIT 3")
        if [sql for (sql,) in schema] != [statement.encode() for statement in _SCHEMA]:
            raise sqlite3.DatabaseError("a view or a trigger could run for ever")
    except BaseException:
        database.close()
        raise
    return database
