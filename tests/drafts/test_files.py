import json
import random
import re

import pytest

import symbounds as sb
from symbounds.cli import main
from symbounds.drafts.reading.steps import find_steps
from symbounds.syntax.latex.read.files import Files

DRAFT = "% Écrit en été\n% symbounds assume: $x > 0$\n\\[\n  x^2\n  \\ge 2 × x - 1 > 0\n\\]\n"


def found(path):
    return [(s.file, s.line, s.status) for s in sb.check_draft(path, timeout=30, jobs=1).steps]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-le"])
def test_files_as_people_save_them(tmp_path, encoding, ending):
    path = tmp_path / "my draft é.tex"
    path.write_bytes(DRAFT.replace("\n", ending).encode(encoding))
    assert found(path) == [(str(path), 5, "proved"), (str(path), 5, "refuted")]


def test_inputs_and_local_packages_are_followed(tmp_path):
    (tmp_path / "the parts").mkdir()
    (tmp_path / "mine.sty").write_text(r"\def\@x#1\@nil{}\@x \newcommand{\sq}[1]{#1^2}")
    (tmp_path / "the parts" / "one.tex").write_text("\n\\[ \\sq x \\ge 0 \\]\\input{two}")
    (tmp_path / "the parts" / "two.tex").write_text("\\[ 1 < 0 \\]\\endinput\n\\[ 2 < 0 \\]")
    (tmp_path / "main.tex").write_text(
        "\\usepackage{amsmath,mine}\\include{the parts/one}\n\\[0<1\\]"
    )
    assert found(tmp_path / "main.tex") == [
        (str(tmp_path / "the parts" / "one.tex"), 2, "proved"),
        (str(tmp_path / "the parts" / "two.tex"), 1, "refuted"),
        (str(tmp_path / "main.tex"), 2, "proved"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n\\input{absent}", r"main.tex:2: cannot find the file of \input{absent}"),
        (b"\\input{main}", r"main.tex:1: circular \input"),
        (b"\\input main", r"main.tex:1: circular \input"),
        (b"\\def\\a{x\\a}\n\\[ \\a \\]", r"main.tex:2: the macro \a does not stop"),
        (b"%PDF-1.5", "not a text file"),
        (b"\n", "is empty"),
        (None, "over the limit of 20 MB"),
    ],
)
def test_a_file_that_cannot_be_read_gets_its_cause(tmp_path, content, message):
    (tmp_path / "main.tex").write_bytes(content or b" " * 20_000_001)
    with pytest.raises(sb.InputError, match=re.escape(message)):
        sb.check_draft(tmp_path / "main.tex")


def test_a_damaged_draft_gives_steps_or_an_input_error(tmp_path):
    sample = r"""\newcommand{\eq}[2][a]{\begin{align}#2\end{align}}\newenvironment{e}{\[}{\]}
    % symbounds assume: $a_i \ge 0$, $n \in \mathbb{N}$
    \begin{lemma} \eq{ \sum_{i=1}^n a_i &\le \mathbb{E}[X \mid Y] \text{ if $n>0$} \\ &=: c }
    \end{lemma} \iffalse $x$ \else $$ x > 0 \implies |x| \ge 1/2x, \quad y=1 $$ \fi % symbounds skip
    \begin{proof}[\ref{a}] Let \begin{e} c = \sup_{f \in F} f(x) \end{e} \end{proof}"""
    pieces = re.findall(r"\\[A-Za-z]+|\s+|.", sample)
    rng, path, steps = random.Random(3), tmp_path / "damaged.tex", 0
    for _ in range(400):
        damaged = list(pieces)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.randint(0, 2)] = rng.sample(pieces, rng.randint(0, 2))
        path.write_text("".join(damaged))
        try:
            steps += len(find_steps(path)[0])
        except sb.InputError as error:
            assert "damaged.tex" in str(error)
    assert steps > 400


@pytest.mark.parametrize(
    ("body", "flags", "status"),
    [
        (r"\[ 0 < 1 \]", [], 0),
        (r"\[ 1 < 0 \] \[ x < 0 \]", ["--allow-unknown"], 1),
        (r"\input{absent}", [], 2),
        (r"\[ 0 < 1 \]", ["--jobs", "0"], 2),
        (r"\[ x < 0 \]", [], 3),
        (r"\[ x < 0 \]", ["--allow-unknown", "--jobs", "1"], 0),
    ],
)
def test_exit_statuses(tmp_path, body, flags, status):
    (tmp_path / "draft.tex").write_text(body)
    assert main(["check", str(tmp_path / "draft.tex"), *flags]) == status


def test_json_is_one_object(tmp_path, capsys):
    path = tmp_path / "draft.tex"
    path.write_text("% symbounds real: $x$\n\\[ 2x\n \\ne 1 \\]")
    main(["check", str(path), "--json"])
    output = json.loads(capsys.readouterr().out)
    wanted = {"file": str(path), "line": 3, "claim": "2*x != 1", "status": "refuted"}
    assert output["schema"] == 1
    assert output["steps"][0].items() >= {**wanted, "witness": {"x": "1/2"}}.items()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("prose", ["", "“Hölder” – ", "plain words " * 30_000], ids=len)
def test_a_lone_sign_keeps_its_meaning_in_each_encoding(tmp_path, encoding, prose):
    (tmp_path / "draft.tex").write_bytes(f"{prose}\\[ 2×3 = 6 \\]".encode(encoding))
    assert [str(step.readings[0]) for step in find_steps(tmp_path / "draft.tex")[0]] == ["2*3 == 6"]


@pytest.mark.parametrize("encoding", ["ascii", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("padding", [b"\0" * 512, b"\0" * 5, b""], ids=len)
def test_padding_is_ignored(tmp_path, encoding, padding):
    text = "Some words. " * 40 + r"\[ 2 < 3 \]"
    (tmp_path / "draft.tex").write_bytes(text.encode(encoding) + padding)
    assert Files().read(tmp_path / "draft.tex") == text


def test_a_stray_byte_is_named_where_it_would_garble_a_sign(tmp_path):
    path = tmp_path / "draft.tex"
    path.write_bytes("\\[ 2 ≤ 3 \\]\n\n".encode() + b"L\xe9vy")
    with pytest.raises(sb.InputError, match=r"draft.tex:3: .* é on this line is the Latin-1 byte"):
        find_steps(path)
    path.write_bytes("Hölder \\[ 2 < 3 \\]\n\n".encode() + b"L\xe9vy")
    assert [str(step.readings[0]) for step in find_steps(path)[0]] == ["2 < 3"]
