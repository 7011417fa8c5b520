"""Unpack the text of an Overleaf or arXiv archive into a temporary folder."""

import gzip
import stat
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path, PureWindowsPath
from typing import IO

from symbounds.errors import InputError
from symbounds.syntax import formats
from symbounds.syntax.latex.read.source import DraftWarning

MAX_UNPACKED = 200_000_000
MAX_MEMBERS = 10_000
MAX_DEPTH = 50
_FIGURES = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".eps", ".ps", ".svg", ".tif", ".tiff", ".mp4")
_DAMAGE = (
    zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError,
    NotImplementedError, RecursionError,
)  # fmt: skip


@contextmanager
def unpacked(archive: Path) -> Iterator[tuple[Path, list[DraftWarning]]]:
    """The folder holds regular files only, and is gone afterwards."""
    with tempfile.TemporaryDirectory(prefix="symbounds-") as scratch:
        unpacker = _Unpacker(archive, Path(scratch).resolve() / "files")
        try:
            unpacker.run()
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{archive} is damaged, or is no archive: {error}") from None
        except OSError as error:
            raise InputError(f"cannot unpack {archive}: {error.strerror}") from None
        yield unpacker.folder, unpacker.warnings


class _Unpacker:
    def __init__(self, archive: Path, folder: Path) -> None:
        self.archive, self.folder = archive, folder
        self.room, self.members = MAX_UNPACKED, 0
        self.warnings: list[DraftWarning] = []

    def run(self) -> None:
        if not self.archive.is_file():
            cause = "is not a regular file" if self.archive.exists() else "does not exist"
            raise InputError(f"{self.archive} {cause}")
        self.folder.mkdir()
        if self.archive.suffix.lower() == ".zip":
            return self.unzip()
        # By content: arXiv's .gz may be a tar file, and browsers unzip one without renaming it.
        with self.archive.open("rb") as stream:
            is_compressed = stream.read(2) == b"\x1f\x8b"
        if not is_compressed:
            return self.untar(self.archive)
        with gzip.open(self.archive) as content:
            self.copy(content, plain := self.folder.with_name("plain"))
        self.room = MAX_UNPACKED
        with plain.open("rb") as stream:
            is_tar = stream.read(tarfile.BLOCKSIZE)[257:262] == b"ustar"
        name = Path(self.archive.stem)
        if is_tar or name.suffix.lower() == ".tar" or self.archive.suffix.lower() != ".gz":
            return self.untar(plain)
        is_named = name.suffix.lower() in formats.DRAFTS
        plain.rename(self.folder / (name if is_named else f"{name}.tex"))

    def unzip(self) -> None:
        with zipfile.ZipFile(self.archive) as archive:
            for member in archive.infolist():
                is_file = not stat.S_ISLNK(member.external_attr >> 16)
                is_folder = member.filename.endswith(("/", "\\"))
                if not (target := self.target(member.filename, is_file, is_folder)):
                    continue
                if member.flag_bits & 1:
                    raise InputError(f"{self.archive} needs a password; unpack it first")
                # The other methods cannot be read a piece at a time.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InputError(f"{self.archive} has an unusual compression; unpack it first")
                with archive.open(member) as content:
                    self.copy(content, target)

    def untar(self, path: Path) -> None:
        self.require_room(path.stat().st_size)
        with tarfile.open(path, "r:") as archive:
            for member in archive:
                target = self.target(member.name, member.isreg(), member.isdir())
                if target and (content := archive.extractfile(member)):
                    self.copy(content, target)

    def target(self, name: str, is_file: bool, is_folder: bool) -> Path | None:
        """Where a member goes, if it is wanted."""
        self.members += 1
        if self.members > MAX_MEMBERS:
            raise InputError(f"{self.archive} has more than {MAX_MEMBERS:,} files")
        spelled = PureWindowsPath(unicodedata.normalize("NFC", name))  # it splits at either slash
        parts = spelled.parts
        if is_folder or not parts:
            return None
        target = self.folder.joinpath(*parts)
        if spelled.anchor or ".." in parts or not target.is_relative_to(self.folder):
            raise InputError(f"{self.archive}: {name[:200]!r} would lie outside the archive")
        if len(parts) > MAX_DEPTH:
            raise InputError(f"{self.archive} has folders more than {MAX_DEPTH} deep")
        if spelled.suffix.lower() in _FIGURES:
            return None
        if not is_file:
            message = "a link or a device in an archive is not followed"
            is_draft = spelled.suffix.lower() in formats.DRAFTS
            self.warnings.append(DraftWarning(spelled.as_posix(), 1, message, is_draft))
            return None
        if target.exists():
            raise InputError(f"{self.archive} has {name[:200]!r} twice; unpack it first")
        target.parent.mkdir(parents=True, exist_ok=True)
        return target

    def copy(self, content: IO[bytes] | BufferedIOBase, target: Path) -> None:
        """Sizes are counted as they come, since a header may lie."""
        with target.open("xb") as out:
            while piece := content.read(1 << 20):
                self.require_room(len(piece))
                self.room -= len(piece)
                out.write(piece)

    def require_room(self, size: int) -> None:
        if size > self.room:
            limit = MAX_UNPACKED // 1_000_000
            raise InputError(f"{self.archive} unpacks to more than the limit of {limit} MB")
