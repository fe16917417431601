"""What a command checked and what it passed over, and the exit code that follows from that."""

from dataclasses import dataclass, field

from .errors import UsageError

PASSED, FAILED, UNCHECKED = 0, 1, 2


@dataclass
class Tally:
    """Every command that gives a verdict takes its exit code from here, so that none is green on nothing.

    `gaps` say what was asked for and could not be checked. `left_out` says what was passed over on purpose, which
    fails nothing. `failure` is the exit code of the first failure.
    """

    checked: int = 0
    failure: int = 0
    unreadable: int = 0
    gaps: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    may_be_empty: bool = False

    def count(self, ok: bool, code: int = FAILED) -> None:
        """One thing came to a verdict. `code` is the exit code that its failure asks for."""
        self.checked += 1
        if not ok:
            self.failure = self.failure or code

    def count_status(self, status: str) -> None:
        """A model's status: `error` is one that could not be read, which has had its own line."""
        self.count(status == "pass")
        self.unreadable += status == "error"

    @property
    def is_empty(self) -> bool:
        return not (self.checked or self.may_be_empty)

    def exit_code(self) -> int:
        return UNCHECKED if self.gaps or self.unreadable or self.is_empty else self.failure

    def passed_over(self) -> list[str]:
        """A line for a person about each."""
        lines = [f"Left out: {each}" for each in self.left_out] + [f"Not checked: {each}" for each in self.gaps]
        return list(dict.fromkeys(lines))

    def require_no_gaps(self) -> None:
        """For work that is of no use in part."""
        if self.gaps:
            raise UsageError("; ".join(self.gaps))
