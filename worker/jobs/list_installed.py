"""List the add-ons in the person's own profile of this Blender. None is enabled, and the profile is only read."""

import os
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any
from unittest import mock

import addon_utils
import bpy

from ...addons.installed import listing
from ...runner.environment import is_of_profile


def run(profile: dict[str, str]) -> dict[str, Any]:
    """`profile` is the variables that lead to the person's folders. A worker is started with its own."""
    others = {name: value for name, value in os.environ.items() if not is_of_profile(name)}
    with mock.patch.dict(os.environ, others | profile, clear=True):
        folders, saved = listing.profile_folders(bpy), Path(bpy.utils.user_resource("CONFIG"), "userpref.blend")
    if saved.is_file():
        _read_preferences(saved)
    return asdict(listing.addons_of(bpy, *folders))


def _read_preferences(saved: Path) -> None:
    # read_userpref crashes a headless 4.2. Switching to a template that has preferences reads them as well.
    for kind, folder in (("CONFIG", ""), ("SCRIPTS", "startup/bl_app_templates_user/saved")):
        shutil.copyfile(saved, Path(bpy.utils.user_resource(kind, path=folder, create=True), saved.name))
    # These would run the add-ons, and tidy up the folders of their repositories.
    idle = dict.fromkeys(("enable", "reset_all", "extensions_refresh"), mock.DEFAULT)
    with mock.patch.multiple(addon_utils, **idle):
        bpy.ops.wm.read_homefile(app_template="saved")
