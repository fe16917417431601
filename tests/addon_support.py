"""Small extensions for the tests of `check-addon` and `test`."""

from support import results_by_name, witness_json, write_files

MANIFEST = """
schema_version = "1.0.0"
id = "sample"
version = "1.0.0"
name = "Sample"
tagline = "A sample"
maintainer = "Tests"
type = "add-on"
blender_version_min = "4.2.0"
license = ["SPDX:GPL-3.0-or-later"]
"""
EMPTY = "def register(): ...\ndef unregister(): ...\n"


def addon(folder, code, manifest=MANIFEST):
    return write_files(folder / "sample", {"blender_manifest.toml": manifest, "__init__.py": code})


def check(folder, *options):
    code, report = witness_json("check-addon", folder, *options)
    return code, results_by_name(report)


def failed(results):
    return [name for name, result in results.items() if result["status"] not in ("pass", "skip")]
