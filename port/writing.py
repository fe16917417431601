"""Ported files on disk: all of them or none, as a patch, and with a copy of the originals."""

import difflib
import hashlib
import os
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from ..analysis.project import absolute
from ..core.errors import UsageError
from ..core.paths import require_writable, user_folder, write_whole

_VERSION_CONTROL = (".git", ".hg", ".svn", ".jj")


def patch(files: Mapping[Path, bytes]) -> bytes:
    """For `git apply` or `patch -p1`, from the working folder."""
    return b"".join(patch_of(os.fsencode(_from_here(path)), _present(path), new) for path, new in sorted(files.items()))


def patch_of(name: bytes, old: bytes | None, new: bytes) -> bytes:
    name += b"\t" * (b" " in name)
    before = b"/dev/null" if old is None else b"a/" + name
    lines = difflib.diff_bytes(difflib.unified_diff, _lines(old or b""), _lines(new), before, b"b/" + name)
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def digest(path: Path) -> str:
    """To tell later whether the file is still the one that was ported."""
    return "" if (data := _present(path)) is None else hashlib.sha256(data).hexdigest()


def keep_copies(files: Mapping[Path, bytes]) -> Path | None:
    """Of the files that no version control holds. Returns their folder, which is outside the add-on."""
    _index_of.cache_clear()
    loose = [absolute(path) for path in files if path.exists() and not _is_versioned(absolute(path))]
    if not loose:
        return None
    try:
        (parent := user_folder() / "originals").mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=parent))
        common = os.path.commonpath([path.parent for path in loose])
        for path in loose:
            write_whole(folder / path.relative_to(common), path.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot keep a copy of the originals in {error.filename}: {error.strerror}") from None
    return folder


@contextmanager
def written(files: Mapping[Path, bytes]) -> Iterator[None]:
    """Write them. If that fails, or the block raises, all is put back."""
    for path in files:
        require_writable(path)
    originals = {path: _present(path) for path in files}
    folders = {path.parent for path in files if not path.parent.exists()}
    done = []
    try:
        for path, data in files.items():
            done.append(path)
            _write(path, data)
        yield
    except BaseException:
        for path in done:
            if (original := originals[path]) is None:
                path.unlink(missing_ok=True)
            elif _present(path) != original:
                _write(path, original)
        for folder in folders:
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
        raise


def _write(path: Path, data: bytes) -> None:
    try:
        mode = path.stat().st_mode if path.exists() else None
        write_whole(path, data)
        if mode is not None:
            path.chmod(mode)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def _present(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _lines(data: bytes) -> list[bytes]:
    """A patch knows no line end but the newline."""
    *whole, last = data.split(b"\n")
    return [line + b"\n" for line in whole] + [last] * bool(last)


def _from_here(path: Path) -> str:
    whole = absolute(path)
    return (whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else path).as_posix().lstrip("/")


def _is_versioned(path: Path) -> bool:
    """Git's index spells out the paths that it tracks, so a file that merely lies in a repository does not count."""
    for folder in path.parents:
        if (folder / ".git").is_dir():
            return os.fsencode(path.relative_to(folder).as_posix()) + b"\0" in _index_of(folder)
        if any(os.path.exists(folder / name) for name in _VERSION_CONTROL):
            return True
    return False


@lru_cache(maxsize=1)
def _index_of(folder: Path) -> bytes:
    return _present(folder / ".git" / "index") or b""
