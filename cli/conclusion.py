"""How a command ends."""

import sys

from ..core.tally import Tally
from ..core.text import printable
from ..reports import github


def conclude(tally: Tally) -> int:
    """Say what was passed over, out of the way of a report on standard output, and return the exit code."""
    sys.stdout.flush()
    for line in tally.passed_over():
        print(github.disarmed(printable(line)), file=sys.stderr)
    return tally.exit_code()
