import gzip
import io
import json
import random
import tarfile
import tempfile
import zipfile

import pytest

import symbounds as sb
from symbounds.drafts.sources import archive
from tests.drafts.sources.samples import FALSE, TRUE, book, check, steps, write

PAPER = {"paper/main.tex": book(r"\input{parts/é}"), "paper/parts/e\u0301.tex": "\n" + TRUE}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as out:
        for name, text in files.items():
            out.writestr(name, text)
    return buffer.getvalue()


def tarred(files, links=()):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as out:
        for name, kind, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, target
            out.addfile(member)
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            out.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.fixture(autouse=True)
def scratch(here, monkeypatch):
    (folder := here / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert list(folder.glob("symbounds-*")) == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", zipped({**PAPER, "__MACOSX/paper/._main.tex": "\0", "paper/fig.pdf": "%PDF"})),
        ("A.ZIP", zipped({name.replace("/", "\\"): text for name, text in PAPER.items()})),
        ("a.tar", tarred({"./" + name: text for name, text in PAPER.items()})),
        ("a.tar.gz", tarred(PAPER)),
        *((name, gzip.compress(tarred(PAPER))) for name in ("a.tar.gz", "a.tgz", "a.gz", "a.tar")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_paths_are_relative_to_the_archive(here, name, content):
    (here / name).write_bytes(content)
    assert steps(name) == [("paper/parts/é.tex", 2, "proved")]


def test_a_bare_gz_is_one_file(here):
    (here / "2401.01234v2.gz").write_bytes(gzip.compress(book(TRUE).encode()))
    assert steps("2401.01234v2.gz") == [("2401.01234v2.tex", 3, "proved")]


@pytest.mark.parametrize(
    "reach",
    [
        r"\input{HERE/outside}", r"\input{../../../outside}", r"\import{HERE/}{outside}",
        r"\usepackage{HERE/outside}", r"\makeatletter\def\input@path{{HERE/}}\input{outside}",
        r"\input{soft}", r"\input{hard}", r"\input{up/outside}", "% !TEX root = HERE/outside.tex",
    ],
)  # fmt: skip
def test_nothing_outside_is_read(here, reach):
    outside = r"\gdef\two{2}" + FALSE
    write(here, {"outside.tex": outside, "outside.sty": outside})
    target = str(here / "outside.tex")
    links = [("soft.tex", tarfile.SYMTYPE, target), ("hard.tex", tarfile.LNKTYPE, target)]
    links.append(("up", tarfile.SYMTYPE, str(here)))
    text = reach.replace("HERE", str(here)) + "\n" + TRUE
    (here / "a.tar").write_bytes(tarred({"main.tex": text}, links))
    report = check("a.tar")
    assert not any(step.read for step in report.steps)
    assert [document.files for document in report.documents] == [("main.tex",)]
    assert "scratch" not in json.dumps([step.to_json() for step in report.steps])


def test_nothing_is_written_through_a_link(here):
    link = [("up", tarfile.SYMTYPE, str(here))]
    (here / "a.tar").write_bytes(tarred({"up/main.tex": book(TRUE)}, link))
    assert steps("a.tar") == [("up/main.tex", 3, "proved")]
    assert not (here / "main.tex").exists()


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["../../../out.tex", "HERE/out.tex", r"..\out.tex", "C:/out.tex"])
def test_a_name_that_leaves_the_archive_is_refused(here, pack, name):
    path = here / ("a.zip" if pack is zipped else "a.tar")
    path.write_bytes(pack({name.replace("HERE", str(here)): TRUE}))
    with pytest.raises(sb.InputError, match="outside the archive"):
        check(path)
    assert list(here.rglob("out.tex")) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", zipped(dict.fromkeys(("a.tex", "b.tex"), " " * 600_000)), "limit of 1 MB"),
        ("a.gz", gzip.compress(b" " * 1_000_001), "limit of 1 MB"),
        ("a.tar", tarred(dict.fromkeys("abcd", "")), "more than 3 files"),
        ("a.zip", zipped({"a/" * 60 + "b.tex": ""}), "deep"),
        ("a.zip", zipped({"a.tex": "1", "./a.tex": "2"}), "twice"),
        ("a.zip", zipped(PAPER, zipfile.ZIP_BZIP2), "unusual compression"),
        ("a.zip", zipped({"a.png": ""}), "^a.zip has no LaTeX"),
        ("a.zip", zipped({"a.tex": r"\input{a}"}), "^a.tex:1: circular .input: a.tex -> a.tex$"),
        ("a.zip", b"text", "damaged"),
        ("a.tgz", gzip.compress(tarred(PAPER))[:-20], "damaged"),
        ("a.gz", gzip.compress(b"%PDF-1.5"), "^a.tex is not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_gets_its_cause(here, monkeypatch, name, content, message):
    monkeypatch.setattr(archive, "MAX_UNPACKED", 1_000_000)
    monkeypatch.setattr(archive, "MAX_MEMBERS", 3)
    (here / name).write_bytes(content)
    with pytest.raises(sb.InputError, match=message):
        check(name)


@pytest.mark.parametrize("name", ["a.zip", "a.tar"])
def test_a_damaged_archive_is_unpacked_or_refused(here, name):
    rng, refused = random.Random(1), 0
    for _ in range(150):
        content = bytearray(zipped(PAPER) if name == "a.zip" else tarred(PAPER)[:3072])
        content[rng.randrange(len(content))] = rng.randrange(256)
        (here / name).write_bytes(content)
        try:
            with archive.unpacked(here / name):
                pass
        except sb.InputError as error:
            refused += name in str(error)
    assert refused > 10
