"""What every command is given: a parser whose errors are one line, and a safe way to be interrupted."""

import argparse
import contextlib
import itertools
import os
import signal
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import TYPE_CHECKING, Any, NoReturn

from ..core.errors import UsageError, suggestion
from . import wildcards

if TYPE_CHECKING:
    from ..runner.pool import Pool

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
# The options whose value is a path that is read. One that is written takes no wildcards.
_INPUT_OPTIONS = ("--addon", "--against", "--use", "--baseline", "--blender", "--reports")


class Parser(argparse.ArgumentParser):
    """With `takes_rest` set, what it does not know is kept, in order, as `rest`.

    With `passes_on` set, what follows `--` is kept as `passed_on`. Without `takes_paths`, no wildcard is expanded.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self.takes_rest = False
        self.passes_on = False
        self.takes_paths = True

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)

    @property
    def flags(self) -> list[str]:
        return list(self._option_string_actions)

    def read(self, arguments: Sequence[str], other_flags: Sequence[str] = ()) -> argparse.Namespace:
        has_subcommands = self._subparsers is not None
        parse = self.parse_known_args if self.takes_rest or has_subcommands else self.parse_known_intermixed_args
        end = arguments.index("--") if self.passes_on and "--" in arguments else len(arguments)
        parsed, rest = parse(self._expanded(arguments[:end]), argparse.Namespace(passed_on=list(arguments[end + 1 :])))
        if self.takes_rest:
            parsed.rest, parsed.flags = rest, self.flags
        elif rest:
            unknown = next((word.partition("=")[0] for word in rest if word.startswith("-")), None)
            if unknown is None:
                raise UsageError(f"unexpected argument {rest[0]!r}")
            raise UsageError(f"unknown option {unknown}{suggestion(unknown, [*self.flags, *other_flags])}")
        return parsed

    def _expanded(self, arguments: Sequence[str]) -> list[str]:
        """With the wildcards in paths expanded, the same way on every system."""
        words: list[str] = []
        for before, word in itertools.pairwise(["", *arguments]):
            flag, equals, value = word.partition("=")
            if not self.takes_paths or ("*" not in word and "?" not in word):
                words.append(word)
            elif equals and flag in _INPUT_OPTIONS:
                words += self._for_each_match(flag, value)
            elif before in _INPUT_OPTIONS:
                words[-1:] = self._for_each_match(before, word)
            else:
                words += wildcards.expand(word) if self._may_be_path(before, word) else [word]
        return words

    def _for_each_match(self, flag: str, value: str) -> list[str]:
        matches = wildcards.expand(value)
        if len(matches) > 1 and flag not in ("--blender", "--reports", "--use"):
            raise UsageError(f"{flag} takes one path, and {value} matches {len(matches)}: {', '.join(matches[:3])}")
        return [word for match in matches for word in (flag, match)]

    def _may_be_path(self, before: str, word: str) -> bool:
        option = self._option_string_actions.get(before)
        if option is None:  # It may be a witness's own flag.
            is_value = before.startswith("-") and before not in ("-", "--") and "=" not in before
        else:  # In `lint --json *.py`, the scripts are what to lint.
            is_value = option.nargs != 0 and not (option.nargs == "?" and word.endswith(".py"))
        # Where witnesses are chosen, `gn-*` stands for their names, whatever files lie in the working folder.
        takes_names = self.takes_rest or any(action.dest in ("patterns", "name") for action in self._actions)
        is_name = takes_names and not ("." in word or os.path.dirname(word))
        return not (is_value or is_name or word.startswith("-"))


class Invocation:
    def __init__(self, program: Sequence[str]) -> None:
        self.program = list(program)
        self._signal = 0
        self._deferring = False

    @property
    def interrupted(self) -> bool:
        return bool(self._signal)

    @property
    def interrupt_code(self) -> int:
        return 128 + (self._signal or signal.SIGINT)

    @contextlib.contextmanager
    def catching_signals(self) -> Iterator[None]:
        def stop(number: int, frame: FrameType | None) -> None:
            self._signal = number
            if not self._deferring:
                raise KeyboardInterrupt

        # A hang-up that `nohup` ignores stays ignored.
        wanted = [each for each in _STOP_SIGNALS if each == signal.SIGINT or signal.getsignal(each) != signal.SIG_IGN]
        previous = {number: signal.signal(number, stop) for number in wanted}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler or signal.SIG_DFL)

    @contextlib.contextmanager
    def pool(self, size: int = 0, bare: bool = False) -> Iterator["Pool"]:
        """While it is open, Ctrl-C takes effect only where the pool waits, never half-way through a write."""
        from ..runner.pool import Pool

        self._deferring = True
        try:
            with Pool(size, lambda: self.interrupted, bare) as pool:
                yield pool
        finally:
            self._deferring = False

    @contextlib.contextmanager
    def interruptible(self) -> Iterator[None]:
        """Let Ctrl-C through at once, for a long step that is not the pool's."""
        deferring, self._deferring = self._deferring, False
        try:
            yield
        finally:
            self._deferring = deferring
