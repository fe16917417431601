"""`witness falsify`"""

import argparse

from ...core.versions import Version
from ...runner.checks import Request, falsifier_requests
from .. import checking, witness_flags
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    checking.add_options(parser)


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    def requests(choice: witness_flags.Choice, version: Version) -> list[Request]:
        return [
            request
            for info in choice.witnesses
            for request in falsifier_requests(info, version, choice.params, arguments.force)
        ]

    with invocation.pool(arguments.jobs) as pool:
        return checking.Checking("falsify", arguments, invocation, pool).run(requests)
