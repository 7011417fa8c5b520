"""Text and files that are not read are reported, and the rest is checked."""

import json

import pytest

import symbounds as sb
from symbounds.cli import main
from symbounds.drafts.reading.steps import find_steps

TRUE, FALSE = "\\[ 1 < 2 \\]\n", "\\[ 3 < 2 \\]\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def seen(path):
    steps, _, warnings = find_steps(path)
    return [(s.sign.line, s.text) for s in steps], [(w.line, w.may_hide_steps) for w in warnings]


@pytest.mark.parametrize(
    "opening",
    [
        r"\iffalse", r"\iftrue\else", r"\ifnum1>2 ", r"\begin{comment}", r"\begin{verbatim}",
        r"\begin{lstlisting}", r"\excludecomment{old}\begin{old}", r"\verb|x", "$x", r"\(x",
        r"\[ x", "$$ x", r"\begin{align} x", r"3 < 2 \]", r"3 < 2 \end{align}", r"\input{absent}",
        r"\subimport{a/}{b}", r"\def\a{\ifx\b\c\input{d}\fi}\a",
    ],
)  # fmt: skip
def test_what_may_hide_steps_is_reported_and_the_exit_is_not_0(tmp_path, capsys, opening):
    path = write(tmp_path, {"main.tex": f"{TRUE}{opening}\n\n{TRUE}"})
    assert main(["check", str(path), "--allow-unknown", "--json", "--jobs", "1"]) == 3
    output = json.loads(capsys.readouterr().out)
    assert [(w["line"], w["may_hide_steps"]) for w in output["warnings"]] == [(2, True)]
    assert output["steps"][0]["status"] == "proved"
    assert [step["line"] for step in output["steps"] if not step["read"]] == [2]


@pytest.mark.parametrize("opening", [r"\newcommand{\a}{", r"\def\a", r"\section{", r"\label{"])
def test_an_argument_that_never_ends_is_refused(tmp_path, opening):
    with pytest.raises(sb.InputError, match=r"main\.tex:2: .* missing its closing"):
        sb.check_draft(write(tmp_path, {"main.tex": f"{TRUE}{opening}\n{FALSE}"}))


@pytest.mark.parametrize(
    "before",
    [
        r"\begin {comment} \[0<1\] \end {comment}", r"\begin{verbatim} $ \end  {verbatim}",
        r"\let\done\fi \iffalse \[0<1\] \done", r"\iffalse \newif\ifold \fi", r"\unless\iffalse",
        r"\newtheorem{comment}{Comment}\begin{comment}", r"\includecomment{comment}\begin{comment}",
        r"\newenvironment{comment}{}{}\begin{comment}", r"\lstinline[a=b]|$|", r"\endinput",
        r"\IfFileExists{absent}{\input{absent}}{}", r"\InputIfFileExists{absent}{\[0<1\]}{}",
    ],
)  # fmt: skip
def test_spellings_that_tex_accepts(tmp_path, before):
    assert seen(write(tmp_path, {"main.tex": before + FALSE})) == ([(1, "3 < 2")], [])


def test_a_conditional_ends_with_its_file(tmp_path):
    path = write(tmp_path, {"main.tex": "\\input{a}\n" + FALSE, "a.tex": "\n\n\\iffalse" + TRUE})
    assert seen(path) == ([(2, "3 < 2")], [(3, True)])


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": r"\input{\jobname-a}", "main-a.tex": FALSE},
        {"main.tex": r"\input \jobname.txt\relax", "main.txt": FALSE},
        {"main.tex": r"\makeatletter\def\input@path{{a/}{b/}}\input{c}", "b/c.tex": FALSE},
        {"main.tex": r"\makeatletter\g@addto@macro\input@path{{b/}}\input{c}", "b/c.tex": FALSE},
        {"main.tex": r"\IfFileExists{c.tex}{\input{c}}{\input{d}}", "c.tex": FALSE},
        {"main.tex": r"\import{a/}{b}", "a/b.tex": r"\input{c}", "a/c.tex": FALSE, "c.tex": TRUE},
        {"main.tex": r"\subimport*{a}{b}", "a/b.tex": r"\subimport{c/}{d}", "a/c/d.tex": FALSE},
        {"main.tex": r"\input{a/b}", "a/b.tex": r"\input{c}", "a/c.tex": TRUE, "c.tex": FALSE},
    ],
)
def test_files_are_found_where_tex_finds_them(tmp_path, files):
    assert seen(write(tmp_path, files)) == ([(1, "3 < 2")], [])


def test_a_missing_figure_or_bibliography_is_only_a_warning(tmp_path, capsys):
    path = write(tmp_path, {"main.tex": "\\input{a.pgf}\n\\input{\\jobname.bbl}\n" + TRUE})
    assert main(["check", str(path), "--jobs", "1"]) == 0
    message = r"warning: cannot find the file of \input{main.bbl}"
    assert f"{path}:2: {message}" in capsys.readouterr().out


def test_a_missing_file_inside_a_step_leaves_it_unread(tmp_path):
    [step], _, _ = find_steps(write(tmp_path, {"main.tex": r"\[ 1 < 2 \input{a.pgf} \]"}))
    assert "input" in step.unread


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("50% of cases: $$ 3 < 2 $$", 1),
        ("It costs $5, or \\$6 {.\n\n$$\n3\n\n< 2 % so\n$$", 6),
        ("```tex\n$$ 0 < 1 $$\n```\n~~~\n$$ 0 < 1\n~~~\n`$$ 0 < 1 $$` \\[ 3 < 2 \\]", 7),
        ("<!-- $$ 0 < 1 $$\n-->\n- a\n\n    $$ 3 < 2 $$", 5),
        ("a ` b\n$$ 3 < 2 $$\n`c`", 2),
        ("\\newcommand{\\a}{3} 50% of {it} $$ \\a < 2 $$", 1),
        ("> $$\n> 3\n> < 2\n> $$", 3),
        ("# \\iffalse\n```math\n3 < 2\n```", 3),
        ("$\\def\\a{3}$\n$$\\begin{align} \\a &< 2 \\end{align}$$", 2),
        ("\\begin{equation}\n3 < 2\n\\end{equation}", 2),
    ],
)
def test_markdown(tmp_path, text, line):
    assert seen(write(tmp_path, {"notes.md": text})) == ([(line, "3 < 2")], [])


@pytest.mark.parametrize("opening", ["```", "$$ x", "<!--"])
def test_markdown_that_is_not_closed(tmp_path, opening):
    path = write(tmp_path, {"notes.md": f"$$ 3 < 2 $$\n\n{opening}\nmore\n"})
    assert seen(path) == ([(1, "3 < 2")], [(3, True)])


def test_markdown_has_comments_and_a_command(tmp_path):
    path = write(tmp_path, {"notes.md": "<!-- symbounds real: $x$ -->\n5% $$ x < 2 $$"})
    assert main(["check", str(path), "--jobs", "1"]) == 1


@pytest.mark.parametrize("suffix", [".docx", ".PDF", ".7z"])
def test_other_formats_are_refused(tmp_path, capsys, suffix):
    path = write(tmp_path, {"notes" + suffix: FALSE})
    with pytest.raises(sb.InputError, match="only LaTeX and Markdown"):
        sb.check_draft(path)
    assert main(["check", str(path)]) == 2
    assert "only LaTeX and Markdown" in capsys.readouterr().err


def test_every_json_key_is_an_attribute(tmp_path, capsys):
    path = write(tmp_path, {"main.tex": TRUE + r"\[ c := 1 \] \[ \a) < 1 \] \input{absent}"})
    main(["check", str(path), "--json", "--jobs", "1"])
    output, report = json.loads(capsys.readouterr().out), sb.check_draft(path, jobs=1)
    assert output.keys() == {"schema", "counts", "steps", "passed_over", "warnings", "misprints"}
    assert output["counts"] == report.counts
    for key in ("steps", "passed_over", "warnings", "misprints"):
        pairs = list(zip(output[key], getattr(report, key), strict=True))
        assert pairs
        for item, part in pairs:
            assert item == json.loads(json.dumps({name: getattr(part, name) for name in item}))


@pytest.mark.parametrize(
    "arguments",
    [
        *({"path": bad} for bad in (None, 3, b"a.tex", "", "a\0", "\ud800", "a" * 5000)),
        *({"timeout": bad} for bad in (None, "1", 0, float("nan"), True)),
        *({"jobs": bad} for bad in (0, -1, 1.5, "2", True, [])),
    ],
)
def test_bad_arguments(tmp_path, arguments):
    with pytest.raises(sb.InputError):
        sb.check_draft(**{"path": write(tmp_path, {"main.tex": "no steps"}), **arguments})


def test_markdown_keeps_headings_labels_and_entities_out_of_the_maths(tmp_path):
    text = "# Notes\n$\\def\\z{0}$\nLet $x > 0$. Then\n\n```{math}\n:label: one\nx &lt; 2x\n```\n"
    (tmp_path / "notes.md").write_text(text, encoding="utf-8")
    [step] = sb.check_draft(tmp_path / "notes.md", timeout=30, jobs=1).steps
    assert (step.claim, step.status, step.line) == ("x < 2*x", "proved", 7)


def test_a_function_stays_one_when_a_comment_calls_it_real(tmp_path):
    text = "% symbounds real: $f$\n" + r"Let $f : \mathbb{R} \to \mathbb{R}$. \[ f(a+b) = f(b+a) \]"
    (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
    [step] = sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1).steps
    assert step.claim == "f(a + b) == f(b + a)"
