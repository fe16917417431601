"""The site's folder. It may hold other things, so only what an earlier run wrote is ever replaced or removed."""

import contextlib
import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from ...core.errors import UsageError
from ...core.paths import require_writable, write_whole

MANIFEST = ".witness-gallery.json"


class SiteFolder:
    """Files are named by their path inside the folder. The manifest has the digests of what was written to each."""

    def __init__(self, path: Path) -> None:
        self.path = path
        require_writable(path / MANIFEST)
        self._written = self._read_manifest()

    def require_free(self, names: Iterable[str]) -> None:
        for name in names:
            file = self.path / name
            if not self._is_inside(name):
                raise UsageError(f"will not write {file}: a link leads it out of the folder")
            if file.exists() and not self._is_ours(name):
                why = (
                    "it was changed after the gallery wrote it"
                    if name in self._written
                    else "the gallery did not write it"
                )
                raise UsageError(f"will not replace {file}: {why}; move it, or choose another --out")
            require_writable(file)

    def write(self, files: Mapping[str, str | bytes]) -> None:
        contents = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
        self.require_free(contents)
        digests = {name: _digest(content) for name, content in contents.items()}
        changed = [
            name for name in contents if not (self.path / name).exists() or self._written[name] != [digests[name]]
        ]
        # The manifest goes first and allows both contents, so that a run that is cut short disowns nothing.
        self._save({name: [*self._written.get(name, ()), digests[name]] for name in changed})
        for name in changed:
            self._put(name, contents[name])
        self._save({name: [digests[name]] for name in changed})

    def keep_only(self, names: Collection[str]) -> None:
        """Remove what earlier runs wrote and the site no longer has."""
        for name in [name for name in self._written if name not in names]:
            if self._is_ours(name):
                (self.path / name).unlink()
                with contextlib.suppress(OSError):
                    if Path(name).parent.name:
                        (self.path / name).parent.rmdir()
            del self._written[name]
        self._save({})

    def _is_inside(self, name: str) -> bool:
        return self.path.resolve() in (self.path / name).resolve().parents

    def _is_ours(self, name: str) -> bool:
        file = self.path / name
        plain = self._is_inside(name) and file.is_file() and not file.is_symlink()
        return plain and _digest(file.read_bytes()) in self._written.get(name, ())

    def _read_manifest(self) -> dict[str, list[str]]:
        file = self.path / MANIFEST
        if not file.exists():
            return {}
        try:
            return {name: list(digests) for name, digests in json.loads(file.read_bytes())["written"].items()}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            raise UsageError(f"{file} is not a gallery's list of its files; choose another --out") from None

    def _save(self, entries: Mapping[str, list[str]]) -> None:
        self._written |= entries
        self._put(MANIFEST, json.dumps({"written": self._written}, indent=0, sort_keys=True).encode())

    def _put(self, name: str, content: bytes) -> None:
        try:
            write_whole(self.path / name, content)
        except OSError as error:
            raise UsageError(f"cannot write {self.path / name}: {error.strerror}") from None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
