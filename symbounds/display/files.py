"""Write output files so that a failure leaves the old ones as they were."""

import contextlib
import errno
import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from symbounds.errors import InputError


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    except ValueError as error:  # a null character in the name
        raise InputError(f"cannot write {str(path)!r}: {error}") from None


def _replaceable(path: Path) -> Path | None:
    """The file behind any links. None for a device, a pipe or standard output, which stay."""
    with contextlib.suppress(FileNotFoundError):
        status = path.stat()
        if stat.S_ISDIR(status.st_mode) or not os.access(path, os.W_OK):
            code = errno.EISDIR if stat.S_ISDIR(status.st_mode) else errno.EACCES
            raise OSError(code, os.strerror(code))
        if not stat.S_ISREG(status.st_mode) or _is_standard_stream(status):
            return None
    return Path(os.path.realpath(path))


def _is_standard_stream(status: os.stat_result) -> bool:
    with contextlib.suppress(OSError):
        return any(os.path.samestat(status, os.fstat(handle)) for handle in (1, 2))
    return False


def require_writable(path: Path, parents: bool = False) -> None:
    """Raise before any long work what ``write_files`` would raise after it. Nothing is left."""
    with _writing(path):
        if (target := _replaceable(path)) is None:
            return
        home = next(filter(Path.exists, target.parents)) if parents else target.parent
        with tempfile.TemporaryDirectory(prefix=".symbounds-", dir=home) as scratch:
            trial = scratch / target.relative_to(home)
            trial.parent.mkdir(parents=True, exist_ok=True)
            trial.write_bytes(b" ")


def write_files(files: Mapping[Path, bytes], parents: bool = False) -> None:
    """Write each file beside its place; once all are whole, rename them in order."""
    partials: dict[Path, tuple[Path, Path]] = {}
    try:
        for path, content in files.items():
            with _writing(path):
                if (target := _replaceable(path)) is None:
                    with path.open("ab") as stream:
                        stream.write(content)
                    continue
                if parents:
                    target.parent.mkdir(parents=True, exist_ok=True)
                partial = target.with_name(f".symbounds-{secrets.token_hex(8)}")
                with partial.open("xb") as out:
                    partials[path] = partial, target
                    if target.exists():
                        shutil.copymode(target, partial)
                    out.write(content)
                    out.flush()
                    os.fsync(out.fileno())
        for path, (partial, target) in partials.items():
            with _writing(path):
                partial.replace(target)
    finally:
        for partial, _ in partials.values():
            partial.unlink(missing_ok=True)
