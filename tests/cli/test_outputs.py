"""Output that cannot be written ends with a message and status 2, and destroys nothing."""

import csv
import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.cli import main
from symbounds.display.files import write_files
from symbounds.display.report.folder import Folder

FULL = Path("/dev/full")
PLOT = ["plot", "bound", "1/n"]


def run(words, **streams):
    environment = os.environ | {"PYTHONPATH": str(Path(sb.__file__).parents[1])}
    return subprocess.run([sys.executable, "-m", "symbounds", *words], env=environment, **streams)


@pytest.mark.skipif(not FULL.exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    "words", [["check", "1 <= 2"], ["check", "1 <", "--json"], ["--help"]], ids=" ".join
)
def test_a_full_standard_output(words):
    with FULL.open("w") as full:
        ended = run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 2
    assert ended.stderr.endswith("No space left on device\n") and "Traceback" not in ended.stderr


@pytest.mark.skipif(not FULL.exists(), reason="needs /dev/full")
def test_a_full_standard_error():
    with FULL.open("w") as full:
        assert run(["check", "1 <"], stdout=full, stderr=full).returncode == 2


def fill_the_disk(monkeypatch, after=0):
    room = iter(range(after))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_plot_that_fails_leaves_the_old_file(tmp_path, monkeypatch, capsys):
    (tmp_path / "a.svg").write_bytes(b"old")
    fill_the_disk(monkeypatch)
    assert main([*PLOT, "-o", str(tmp_path / "a.svg"), "--overwrite"]) == 2
    assert "No space left" in capsys.readouterr().err
    assert contents(tmp_path) == {"a.svg": b"old"}


def test_a_report_that_fails_leaves_the_whole_old_one(tmp_path, monkeypatch):
    Folder(tmp_path).write({"a": b"1", "b": b"1"})
    before = contents(tmp_path)
    fill_the_disk(monkeypatch, after=2)
    with pytest.raises(sb.InputError, match="No space left"):
        Folder(tmp_path).write({"a": b"2", "b": b"2"})
    assert contents(tmp_path) == before


def test_links_and_permissions_are_kept(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.write_bytes(b"old")
    file.chmod(0o640)
    link.symlink_to(file)
    write_files({link: b"new"})
    assert link.is_symlink() and file.read_bytes() == b"new"
    assert file.stat().st_mode & 0o777 == 0o640


def test_a_pipe_and_standard_output_are_written_in_place(tmp_path, capfd):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_files({pipe: b"through", Path("/dev/stdout"): b"out"})
        assert reader.read() == b"through"
    assert capfd.readouterr().out == "out"


@pytest.mark.parametrize(
    "words",
    [
        ["report", "hoeffding", "-o", "file/report"],
        ["report", "hoeffding", "-o", "new/" + "x" * 300],
        [*PLOT, "-o", "missing/a.svg"],
        [*PLOT, "-o", "x" * 300 + ".svg"],
        [*PLOT, "-o", "folder.svg", "--overwrite"],
    ],
)
def test_an_unusable_place_is_refused_before_the_work(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    Path("folder.svg").mkdir()
    monkeypatch.setattr("symbounds.catalog.verify", lambda *a, **k: pytest.fail("it checked"))
    monkeypatch.setattr(sb.plot, "bound", lambda *a, **k: pytest.fail("it drew"))
    assert main(words) == 2
    assert sorted(os.listdir()) == ["file", "folder.svg"]


@pytest.mark.parametrize("label", ["=1+1", "+x", "-x", "@x", "\tx", "\r=x", " =x", "-1+x"])
def test_text_in_csv_is_no_formula(label):
    text = sb.table({label: "n", "a\r=b": "n/1e30"}, {"n": ["-2", "-1/2", "-pi"]}, digits=2).csv()
    head, *rows = csv.reader(io.StringIO(text, newline=""))
    assert head == ["n", "'" + label, "a\r=b", "notes"]
    assert [row[0] for row in rows] == ["-2", "-1/2", "'-pi"]
    assert [float(cell) for cell in rows[0][1:3]] == [-2, -2e-30]


@pytest.mark.parametrize(
    ("words", "flag"),
    [
        (["minimize", "x**2 + y**2", "--for", "x", "--for", "y"], "--for"),
        (["check", "1 < 2", "--timeout", "10", "--timeout=5"], "--timeout"),
        (["check", "a.tex", "--jobs", "1", "--jobs", "2"], "--jobs"),
        ([*PLOT, "-o", "a.svg", "--output", "b.svg"], "--output"),
        ([*PLOT, "-o", "a.svg", "--over", "1", "2", "--over", "1", "3"], "--over"),
        (["latex", "hoeffding", "--macro", "t=a", "--macro", "t=b"], "--macro"),
    ],
)
def test_no_value_of_an_option_is_dropped(tmp_path, monkeypatch, capsys, words, flag):
    monkeypatch.chdir(tmp_path)
    assert main(words) == 2
    error = capsys.readouterr().err
    assert flag in error and "twice" in error


def test_the_same_value_twice_drops_nothing():
    assert main(["value", "1/3", "--digits", "3", "--digits", "3"]) == 0
