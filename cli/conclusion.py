"""How a command ends."""

import sys

from ..core.ledger import Ledger
from ..reports import github
from ..reports.wording import printable


def conclude(ledger: Ledger) -> int:
    """Say what was passed over, out of the way of a report on standard output, and return the exit code."""
    sys.stdout.flush()
    for line in ledger.passed_over():
        print(github.disarmed(printable(line)), file=sys.stderr)
    return ledger.exit_code()
