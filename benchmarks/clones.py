"""Reading other people's git clones without changing them."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

RELEASE_0_2_0 = "4407388"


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
        # A clone may lack its largest files.
        objects = git("rev-list", "--objects", "--missing=print", f"{commit}^{{tree}}").splitlines()
        absent = {line[1:] for line in objects if line.startswith(b"?")}
        entries = (each.partition(b"\t") for each in git("ls-files", "--stage", "-z", *wanted).split(b"\0") if each)
        paths = b"\0".join(path for about, _, path in entries if about.split()[1] not in absent)
        git("checkout-index", f"--prefix={folder}/", "-z", "--stdin", given=paths)
        yield folder
