"""An add-on or a script as it was at a git ref."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...core.errors import UsageError


@contextmanager
def as_it_was(path: Path, ref: str) -> Iterator[Path]:
    """A temporary copy of the same name. An index of its own leaves the repository as it is."""
    program, path = shutil.which("git"), path.resolve()
    if program is None:
        raise UsageError("--since needs git, which is not on PATH")
    with tempfile.TemporaryDirectory(prefix="witness-", ignore_cleanup_errors=True) as name:
        scratch, start = Path(name).resolve(), path if path.is_dir() else path.parent

        def git(*arguments: str, folder: Path = start, given: bytes = b"") -> bytes:
            environment = os.environ | {"GIT_INDEX_FILE": str(scratch / "index"), "GIT_LITERAL_PATHSPECS": "1"}
            done = subprocess.run([program, *arguments], cwd=folder, env=environment, input=given, capture_output=True)
            if done.returncode:
                said = " ".join(done.stderr.decode(errors="replace").split()).removeprefix("fatal: ")
                raise UsageError(f"cannot read {path} at {ref!r}: {said or 'git has no such commit; is it fetched?'}")
            return done.stdout

        root = Path(os.fsdecode(git("rev-parse", "--show-toplevel").rstrip(b"\r\n"))).resolve()
        commit = git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}").decode().strip()
        git("read-tree", commit)
        files = git("ls-files", "-z", "--", path.relative_to(root).as_posix(), folder=root)
        if not files:
            raise UsageError(f"git has no {path.name} at {ref!r}")
        copy = scratch / "tree" / root.name
        git("checkout-index", f"--prefix={copy.as_posix()}/", "-z", "--stdin", folder=root, given=files)
        yield copy / path.relative_to(root)
