"""Witnesses and falsifiers as pytest items. pytest stays in this Python, and workers do the checking.

It is active with `--witness-blender`, or in a project whose settings name witness paths.
"""

from __future__ import annotations  # Every pytest loads this file, and an old one lacks these types.

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("witness")
    group.addoption(
        "--witness-blender",
        action="append",
        default=[],
        metavar="BLENDER",
        help="collect witnesses, and check them on this executable, Python with bpy, version or range; repeatable",
    )
    group.addoption("--witness-addon", metavar="PATH", help="enable this add-on in the workers")


def pytest_configure(config: pytest.Config) -> None:
    from ..core import settings
    from ..core.errors import UsageError

    config.addinivalue_line("markers", "witness: the check of a witness, falsified or not")
    config.addinivalue_line("markers", "falsifier: a falsified check, which passes when it fails at its own gate")
    try:
        project = settings.load(config.invocation_params.dir)
        if config.getoption("witness_blender") or project.paths:
            if int(pytest.__version__.partition(".")[0]) < 8:
                raise UsageError(
                    f"collecting witnesses needs pytest 8 or newer, and this is {pytest.__version__}: "
                    "upgrade it, or leave them out with `-p no:witness`"
                )
            from .pytest_items import WitnessSession

            config.pluginmanager.register(WitnessSession(config, project), "witness-session")
    except UsageError as error:
        raise pytest.UsageError(f"witness: {error}") from None
