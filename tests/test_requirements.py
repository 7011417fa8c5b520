"""A system that cannot be trusted, or cannot work, is refused."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.search.worker.process import Worker

OLD_Z3 = "def get_version(): return (4, 15, 4, 0)\ndef get_version_string(): return '4.15.4'\n"


def test_the_claim_that_an_old_z3_proves_is_refuted():
    assume = ["0 == 1 + v*v - u*u", "0 == 1 + v*v - w*w", "0 == 1 + m*w - m*u"]
    assert sb.check("m <= 0", assume, timeout=60).status == "refuted"


@pytest.mark.parametrize(
    "words", [["check", "x <= x"], ["check", "a.tex"], ["verify", "hoeffding"]], ids=" ".join
)
def test_an_old_z3_is_refused(tmp_path, words):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "z3.py").write_text(OLD_Z3)
    (tmp_path / "a.tex").write_text(r"\[ 1 < 2 \]")
    paths = os.pathsep.join([str(tmp_path / "old"), str(Path(sb.__file__).parents[1])])
    ended = subprocess.run(
        [sys.executable, "-m", "symbounds", *words],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths, "SYMBOUNDS_DEBUG": "0"},
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 2
    assert "Z3 4.15.4 is too old" in ended.stderr


def test_windows_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(sb.InputError, match="WSL"):
        Worker()
