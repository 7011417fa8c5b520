"""Write files into a folder without ever replacing somebody's work.

A list in the folder holds the digest of each file that was written. A file is replaced only
if it still has that digest.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from symbounds.display.files import write_files
from symbounds.errors import InputError

MANIFEST = ".symbounds-report.json"
_ADVICE = "move it away, or choose another folder"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def require_free(self, names: Iterable[str]) -> dict[str, list[str]]:
        """The digests on record, if each of the files is absent or unchanged since we wrote it."""
        try:
            return self._require_free(names)
        except OSError as error:
            raise InputError(f"cannot read {error.filename}: {error.strerror}") from None

    def _require_free(self, names: Iterable[str]) -> dict[str, list[str]]:
        known = self._recorded()
        for name in names:
            target = self.path / name
            for parent in target.parents:
                if os.path.lexists(parent) and not parent.is_dir():
                    raise InputError(f"{parent} is not a folder; {_ADVICE}")
            if not os.path.lexists(target):
                continue
            if name not in known or target.is_symlink() or not target.is_file():
                raise InputError(f"{target} was not written by symbounds; {_ADVICE}")
            if _digest(target.read_bytes()) not in known[name]:
                raise InputError(f"{target} has changed since symbounds wrote it; {_ADVICE}")
        return known

    def _recorded(self) -> dict[str, list[str]]:
        manifest = self.path / MANIFEST
        if not os.path.lexists(manifest):
            return {}
        try:
            if manifest.is_file() and not manifest.is_symlink():
                listed = json.loads(manifest.read_bytes())["symbounds report"]
                return {name: [*digests] for name, digests in listed.items()}
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        raise InputError(f"{manifest} is not a list that symbounds wrote; {_ADVICE}")

    def write(self, files: Mapping[str, bytes]) -> None:
        """All the files, or none if any of them is in the way."""
        known = self.require_free(files)
        new = {name: [_digest(content)] for name, content in files.items()}
        # Both versions are on record meanwhile, so that an interrupted run can be repeated.
        both = known | {name: known.get(name, []) + new[name] for name in new}
        paths = {self.path / name: content for name, content in files.items()}
        write_files(self._record(both) | paths, parents=True)
        write_files(self._record(known | new))

    def _record(self, digests: Mapping[str, list[str]]) -> dict[Path, bytes]:
        return {self.path / MANIFEST: json.dumps({"symbounds report": digests}, indent=1).encode()}
