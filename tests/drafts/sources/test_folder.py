import pytest

import symbounds as sb
from symbounds.drafts.sources import folder
from tests.drafts.sources.samples import FALSE, TRUE, book, check, steps, write


def test_each_step_of_a_folder_is_checked_once(here):
    write(here, {
        "a/one.tex": TRUE, "a/two.tex": r"\documentclass[../main]{subfiles}" + TRUE,
        "abridged.tex": book(r"\input{./a/../a/one}" + FALSE),
        "main.tex": book(r"\input{a/one}\subfile{a/two}"),
        "notes.md": "$$ 1 < 2 $$", "empty.tex": "", ".old/main.tex": FALSE,
    })  # fmt: skip
    (here / "again").symlink_to(here)
    (here / "link.md").symlink_to("notes.md")
    assert steps(".") == [
        ("a/one.tex", 1, "proved"),
        ("a/two.tex", 1, "proved"),
        ("abridged.tex", 3, "refuted"),
        ("link.md", 1, "proved"),
    ]


def test_a_folder_of_chapters_reads_their_main_file_once(here):
    main = book(FALSE + r"\input{a/one}\input{b/two}\input{a/three}")
    write(here, {"main.tex": main, "a/one.tex": TRUE, "b/two.tex": TRUE, "a/three.tex": TRUE})
    report = check("a")
    assert [step.file for step in report.steps if step.status.holds] == ["a/one.tex", "a/three.tex"]
    assert (len(report.steps), len(report.documents)) == (2, 1)


def test_a_broken_document_is_an_unread_step_among_the_others(here):
    write(here, {"main.tex": book(TRUE), "loop.tex": r"\input{loop}"})
    report = check(".")
    assert [(s.file, s.read) for s in report.steps] == [("main.tex", True), ("loop.tex", False)]
    assert "circular" in report.warnings[0].message and report.warnings[0].may_hide_steps


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": "x"}, "no LaTeX or Markdown"),
        ({"a.tex": ""}, "are empty"),
        ({"a.tex": r"\input{a}"}, "circular"),
        (dict.fromkeys(("a.md", "b.md", "c.md"), "x"), "more than 2 drafts"),
        (dict.fromkeys("abcde", "x"), "more than 4 files"),
    ],
)
def test_a_folder_that_cannot_be_checked_gets_its_cause(here, monkeypatch, files, message):
    monkeypatch.setattr(folder, "MAX_DRAFTS", 2)
    monkeypatch.setattr(folder, "MAX_ENTRIES", 4)
    write(here, files)
    with pytest.raises(sb.InputError, match=message):
        check(".")
