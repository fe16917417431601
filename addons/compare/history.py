"""An add-on or a script as it was at a git ref."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from ...core.errors import UsageError
from .compare import subject


def original_of(path: Path, against: Path | None, since: str | None) -> AbstractContextManager[Path | None]:
    """What `--against` or `--since` names, for as long as it is needed. None with neither."""
    if against and since is not None:
        raise UsageError("--against and --since each name the original; give one")
    return nullcontext(against) if since is None else as_it_was(path, since)


def why_absent(path: Path, ref: str) -> str:
    """Why git has no such add-on or script at that ref; empty if it has."""
    try:
        with as_it_was(path, ref):
            return ""
    except UsageError as error:
        return str(error)


@contextmanager
def as_it_was(path: Path, ref: str) -> Iterator[Path]:
    """A temporary copy of the same name. An index of its own leaves the repository as it is."""
    program, (path, _) = shutil.which("git"), subject(path)
    if program is None:
        raise UsageError("--since needs git, which is not on PATH")
    with tempfile.TemporaryDirectory(prefix="witness-", ignore_cleanup_errors=True) as name:
        scratch, start = Path(name).resolve(), path if path.is_dir() else path.parent

        def git(*arguments: str, folder: Path = start, given: bytes = b"") -> bytes:
            environment = os.environ | {"GIT_INDEX_FILE": str(scratch / "index"), "GIT_LITERAL_PATHSPECS": "1"}
            done = subprocess.run([program, *arguments], cwd=folder, env=environment, input=given, capture_output=True)
            if done.returncode:
                said = " ".join(done.stderr.decode(errors="replace").split()).removeprefix("fatal: ")
                if said.startswith("not a git repository"):
                    raise UsageError(f"{path.name} is not in a git repository")
                raise UsageError(f"cannot read {path} at {ref!r}: {said or 'git has no such commit; is it fetched?'}")
            return done.stdout

        root = Path(os.fsdecode(git("rev-parse", "--show-toplevel").rstrip(b"\r\n"))).resolve()
        commit = git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}").decode().strip()
        git("read-tree", commit)
        files = git("ls-files", "-z", "--", path.relative_to(root).as_posix(), folder=root)
        if not files:
            raise UsageError(f"git has no {path.name} at {ref!r}")
        if path.is_file():  # It may import its neighbours.
            beside = git("ls-files", "-z", "--", path.parent.relative_to(root).as_posix(), folder=root).split(b"\0")
            files += b"".join(each + b"\0" for each in beside if each.endswith(b".py") and each + b"\0" != files)
        copy = scratch / "tree" / root.name
        git("checkout-index", f"--prefix={copy.as_posix()}/", "-z", "--stdin", folder=root, given=files)
        try:
            original, _ = subject(copy / path.relative_to(root))
        except UsageError:  # Its own words would name the temporary copy.
            raise UsageError(f"{path.name} is not an add-on at {ref!r}") from None
        yield original
