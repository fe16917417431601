"""Reading other people's git clones without changing them."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def checked_out(clone: Path, commit: str, wanted: Sequence[str] = ("*.py", "*.toml")) -> Iterator[Path]:
    """The files of a commit that match these pathspecs. An index of its own leaves the clone as it is."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, clone.name)

        def git(*arguments: str, given: bytes = b"") -> bytes:
            environment = os.environ | {"GIT_INDEX_FILE": str(Path(name, "index")), "GIT_WORK_TREE": name}
            done = subprocess.run(["git", *arguments], cwd=clone, env=environment, input=given, capture_output=True)
            if done.returncode:
                sys.exit(f"cannot read {commit} of {clone}: {done.stderr.decode(errors='replace').strip()}")
            return done.stdout

        git("read-tree", commit)
        git("checkout-index", f"--prefix={folder}/", "-z", "--stdin", given=git("ls-files", "-z", *wanted))
        yield folder
