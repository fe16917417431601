"""The Blenders, the workers and the witnesses that a command works with."""

import argparse
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ..addons.source import AddonSource
from ..core import settings
from ..core.description import WitnessInfo
from ..core.launch import Blender
from ..core.tally import Tally
from ..runner import blenders, catalogue, selection
from ..runner.checks import Conditions
from ..runner.pool import Pool
from ..runner.protocol import DEFAULT_TIMEOUT
from .invocation import Invocation


class Context:
    def __init__(self, arguments: argparse.Namespace, invocation: Invocation, pool: Pool) -> None:
        self.pool = pool
        self._arguments = arguments
        self._invocation = invocation
        self._settings = settings.load(Path.cwd())
        self.sources: set[Path] = set()
        self.tally = Tally()  # What the last selection passed over.
        option = vars(arguments).get
        addon = (arguments.addon or self._settings.addon) if "addon" in arguments else None
        self.conditions = Conditions(
            timeout=option("timeout") or self._settings.timeout or DEFAULT_TIMEOUT,
            addon=str(AddonSource.find(addon).path) if addon else None,
            isolate=option("isolate", False),
            force=option("force", False),
            keep_logs=option("verbose", False),
        )

    @cached_property
    def blenders(self) -> list[Blender]:
        """Resolved on first use, since that may fetch one and a cached description needs none."""
        with self._invocation.interruptible():
            specs = self._arguments.blender or self._settings.blenders
            return blenders.with_windows(specs) if vars(self._arguments).get("window") else blenders.resolve(specs)

    def select(self, patterns: Sequence[str]) -> list[WitnessInfo]:
        option = vars(self._arguments).get
        self.tally = Tally()
        home = self._settings.existing_paths()
        return selection.select(self._load, patterns, option("tag", ()), option("skip_tag", ()), home, self.tally)

    def repeat_options(self, blender: Blender) -> list[str]:
        """The options that a command needs in order to repeat a check on that Blender."""
        options = ["--blender", blender.spec] if blender.spec else []
        options += ["--addon", str(addon)] if (addon := vars(self._arguments).get("addon")) else []
        options += ["--window"] if blender.has_window else []
        options += ["--force"] if self.conditions.force else []
        return options + (["--timeout", f"{self.conditions.timeout:g}"] if vars(self._arguments).get("timeout") else [])

    def _load(self, source: Path) -> list[WitnessInfo]:
        self.sources.add(source)
        return catalogue.load(source, self._describe)

    def _describe(self, paths: Sequence[Path]) -> list[WitnessInfo]:
        conditions = self.conditions
        return catalogue.describe_on_workers(self.pool, self.blenders, paths, conditions.addon, conditions.timeout)
