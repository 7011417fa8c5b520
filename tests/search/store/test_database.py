"""Whatever happens to the file, an entry comes back as it was kept, or not at all."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from symbounds import no_cache
from symbounds.search.store import database
from symbounds.search.store.database import Entry, fetch, keep

ENTRIES = {b"key %d" % k: Entry(bytes([k]) * 40 * k, float(k), "v" * (k % 2)) for k in range(1, 30)}
START = "import os, sys\nfrom symbounds.search.store.database import *\n"


def start(code, *arguments):
    words = [sys.executable, "-c", START + code, *arguments]
    return subprocess.Popen(words, cwd=Path(__file__).parents[3])


@pytest.fixture
def file(store_folder):
    keep(ENTRIES)
    assert fetch(ENTRIES) == ENTRIES
    return store_folder / "symbounds-proofs.sqlite3"


def works():
    """The first write may only find the damage."""
    keep(ENTRIES), keep(ENTRIES)
    return fetch(ENTRIES) == ENTRIES


def test_no_cache_neither_reads_nor_writes(store_folder):
    with no_cache():
        keep(ENTRIES)
    assert fetch(ENTRIES) == {} and not store_folder.exists()
    keep(ENTRIES)
    with no_cache():
        assert fetch(ENTRIES) == {}
    shutil.rmtree(store_folder)
    assert fetch(ENTRIES) == {} and works()


def test_damaged_bytes_cost_only_entries(file):
    whole, rng, counts = file.read_bytes(), random.Random(0), set()
    for _ in range(150):
        data = bytearray(whole)
        for _ in range(rng.choice([1, 5, 50])):
            data[rng.randrange(rng.choice([200, len(data)]))] = rng.randrange(256)
        file.write_bytes(data[: rng.choice([None, None, rng.randrange(len(data))])])
        found = fetch(ENTRIES)
        assert found.items() <= ENTRIES.items()
        counts.add(len(found))
    assert len(counts) > 2


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE entries SET seconds = 1e9",
        "UPDATE entries SET version = version || 'w'",
        "UPDATE entries SET data = x'00'",
        "UPDATE entries SET digest = 'é'",
        "UPDATE entries SET (seconds, version, digest, data) = (SELECT seconds, version, digest,"
        " data FROM entries AS e WHERE e.rowid = entries.rowid + 1)",
        "DROP TABLE entries; CREATE VIEW entries AS WITH RECURSIVE r(key, used, seconds, version,"
        " digest, data) AS (SELECT 0, 0, 0, 0, 0, 0 UNION ALL SELECT * FROM r) SELECT * FROM r",
    ],
)
def test_edited_rows_are_not_read(file, change):
    with closing(sqlite3.connect(file)) as other:
        other.executescript(change)
    assert fetch(ENTRIES) == {} and works()


def test_a_store_that_is_brought_here_is_not_read(file, tmp_path, monkeypatch):
    monkeypatch.setenv("SYMBOUNDS_CACHE", str(shutil.copytree(file.parent, tmp_path / "copy")))
    assert fetch(ENTRIES) == {} and works()


def test_a_secret_that_others_can_read_is_replaced(file):
    secret = Path(f"{file}.secret")
    secret.chmod(0o644)
    before = secret.read_bytes()
    assert works() and secret.read_bytes() != before and secret.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("make", [lambda path: path.write_text("mine"), Path.mkdir, os.mkfifo])
def test_a_file_that_is_no_store_is_left_alone(store_folder, make):
    store_folder.mkdir()
    make(path := store_folder / "symbounds-proofs.sqlite3")
    before = path.stat()
    assert works() and (path.stat().st_ino, path.stat().st_size) == (before.st_ino, before.st_size)


def test_a_store_that_was_emptied_is_started_again_under_its_name(file):
    file.write_bytes(b"")
    assert works() and list(file.parent.glob("*.sqlite3")) == [file]


def test_the_size_is_bounded_and_the_oldest_go(file, monkeypatch):
    monkeypatch.setattr(database, "MOST_BYTES", 200_000)
    for k in range(100):
        keep({b"%d" % k: Entry(bytes(10_000))})
    keep({b"huge": Entry(bytes(database.LARGEST_ENTRY + 1))})
    assert list(fetch([*ENTRIES, b"0", b"99", b"huge"])) == [b"99"]
    assert file.stat().st_size < 230_000


def test_two_processes_start_one_store_together():
    code = (
        "import symbounds.search.store.database as d; d._LOCK_SECONDS = 60\n"
        "for k in range(40): keep({b'%d' % (2*k + int(sys.argv[1])): Entry(bytes(9000))})"
    )
    assert [writer.wait(120) for writer in [start(code, "0"), start(code, "1")]] == [0, 0]
    assert len(fetch(b"%d" % k for k in range(80))) == 80


def test_a_lock_is_waited_for_once(file, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_SECONDS", 0.01)
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert fetch(ENTRIES) == {}
    assert fetch(ENTRIES) == {}
    database._resting.clear()
    assert fetch(ENTRIES) == ENTRIES


def test_a_kill_in_mid_write_loses_only_that_write(file):
    size = file.stat().st_size
    code = (
        "import symbounds.search.store.database as d\n"
        "d._evict = lambda _: os.kill(os.getpid(), 9)\n"
        "keep({b'key %d' % k: Entry(bytes(200_000)) for k in range(40)})"
    )
    assert start(code).wait(120) == -9
    assert file.stat().st_size > size and Path(f"{file}-journal").exists()
    assert fetch(ENTRIES) == ENTRIES and works()


@pytest.mark.parametrize("is_new", [True, False])
def test_a_full_disk_loses_only_that_write(store_folder, is_new):
    kept = {} if is_new else ENTRIES
    keep(kept)
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),)*2)\n"
        "keep({b'more': Entry(bytes(500_000))})"
    )
    assert start(code, "100" if is_new else "100000").wait(120) == 0
    assert len(os.listdir(store_folder)) == (0 if is_new else 2)
    assert fetch([*ENTRIES, b"more"]) == kept and works()


def test_a_read_only_folder_is_still_read():
    code = """import tempfile
if not os.geteuid():  # nothing is read-only for root
    os.setuid(65534)
with tempfile.TemporaryDirectory() as home:
    os.environ["SYMBOUNDS_CACHE"] = home
    os.chmod(home, 0o500)
    keep({b"a": Entry(b"1")})
    assert not os.listdir(home)
    os.chmod(home, 0o700)
    keep({b"a": Entry(b"1")})
    os.chmod(home, 0o500)
    keep({b"b": Entry(b"2")})
    assert fetch([b"a", b"b"]) == {b"a": Entry(b"1")}
"""
    assert start(code).wait(120) == 0
