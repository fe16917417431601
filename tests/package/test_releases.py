"""The two promises: what a release offered still works, and what people stored with it opens whole.

`scripts/record_release.py` made each record with that release's own code. A failure here is mended in today's code,
as with an alias or a module in `compat/`, and never in the record.
"""

import json
import shutil

import pytest
from support import DEFAULT_VERSION, FIXTURES, ROOT, call, wheel_python, witness, witness_json

from witness.core.paths import product_version
from witness.core.versions import parse_version
from witness.pipeline.prepare.report import PrepareReport
from witness.reports import json_report

RECORDS = sorted(FIXTURES.glob("releases/[0-9]*"))


@pytest.fixture(params=RECORDS, ids=lambda record: record.name)
def project(request, tmp_path):
    """A copy of the record, as if it had been made here."""
    folder = shutil.copytree(request.param, tmp_path / "project")
    for file in (*folder.glob("prepared/*/*.json"), folder / "as-read.json"):
        data = json.loads(file.read_bytes())
        if "source" in data:
            data["source"] = str(folder / data["source"].removeprefix("/project/"))
        file.write_text(json.dumps(data).replace('"/project/', f'"{folder.as_posix()}/'))
    return folder


def read(path):
    return json.loads(path.read_bytes())


def in_wheel(script, *arguments, cwd):
    command = [wheel_python(DEFAULT_VERSION), "-P", ROOT / "scripts" / "release_record" / script, ROOT, *arguments]
    done = call(command, cwd=cwd, BLENDER_USER_RESOURCES=cwd)
    assert done.returncode == 0, done.stdout + done.stderr


def lost(old, new, where=""):
    """The places in `old` whose value `new` does not have. It may have further fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key in old for place in lost(old[key], new.get(key, ...), f"{where}/{key}")]
    if isinstance(old, list) and isinstance(new, list | tuple) and len(old) == len(new):
        return [
            place for index, pair in enumerate(zip(old, new, strict=True)) for place in lost(*pair, f"{where}/{index}")
        ]
    return [] if old == new else [f"{where}: {old!r} became {new!r}"]


def still_holds(fact, old, new):
    if isinstance(old, list):
        if fact == "requires":
            return set(new) <= set(old)
        if fact == "positional":
            return new[: len(old)] == old
        if fact == "range":
            return new[0] <= old[0] and old[1] <= new[1]
        return set(old) <= set(new)
    return old == new


def broken(old, new):
    faults = [f"{name} is gone" for name in old if name not in new]
    for name in (name for name in old if name in new):
        for fact, value in old[name].items():
            # With no list of choices, any value is taken, or the choices are made as it runs.
            holds = still_holds(fact, value, new[name][fact]) if fact in new[name] else fact == "choices"
            faults += [] if holds else [f"{name}: {fact} was {value} and is {new[name].get(fact)}"]
    return faults


def test_there_is_a_record_and_none_is_of_a_later_version():
    assert parse_version(product_version()) >= max(parse_version(record.name) for record in RECORDS)


def test_the_surface_still_stands(project):
    in_wheel("surface.py", "today.json", "surface.json", cwd=project)
    assert broken(read(project / "surface.json"), read(project / "today.json")) == []


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ({"positional": ["a", "b"]}, {"positional": ["a", "b", "c"]}, False),
        ({"positional": ["a", "b"]}, {"positional": ["a", "c", "b"]}, True),
        ({"requires": ["a"]}, {"requires": ["a", "b"]}, True),
        ({"takes": ["a", "b"]}, {"takes": ["a"]}, True),
        ({"range": [0, 9]}, {"range": [1, 9]}, True),
        ({"a_gate": 3}, {"a_gate": 4}, True),
        ({"a_gate": 3}, {}, True),
        ({}, None, True),
    ],
)
def test_what_counts_as_a_break(old, new, breaks):
    assert bool(broken({"name": old}, {} if new is None else {"name": new})) is breaks


def test_reports_read_back_whole_and_keep_their_verdicts(project):
    for path in project.glob("reports/**/*.json"):
        assert lost(read(path), json_report.read(path).to_json(), path.name) == []
    codes = {"run.json": 1, "falsify.json": 0, "try.json": 1, "check-addon.json": 0, "shards": 0, "shards/1.json": 1}
    for name, code in codes.items():
        done = witness("report", name, "--html", project / "r.html", "--junit", "-", cwd=project / "reports")
        assert (done.returncode, done.stdout.startswith("<?xml")) == (code, True), done.stderr


def test_the_baseline_still_covers_its_findings(project):
    entries = read(project / "baseline.json")["findings"]
    done = witness("lint", "old_script.py", cwd=project)
    assert (done.returncode, f"{len(entries)} in the baseline" in done.stdout) == (0, True), done.stdout + done.stderr


def test_badges_settings_and_a_profile_read_as_they_did(project):
    before = read(project / "as-read.json")
    # Another build's results are dropped on purpose, so the recorded ones pass for this build's.
    badges = read(project / "badges/results.json")
    badges["runs"][0]["blender"] = witness_json("run", "holds", cwd=project)[1]["runs"][0]["blender"]
    (project / "badges/results.json").write_text(json.dumps(badges))
    in_wheel("stored.py", "--open", cwd=project)
    assert lost(before, read(project / "as-read.json")) == []


def test_a_prepared_folder_is_read_whole_and_renewed_in_place(project):
    stored = read(project / "prepared/wedge/wedge.report.json")
    report = PrepareReport.from_json(stored)
    assert lost(stored, report.to_json()) == []
    done = witness("prepare", "wedge.obj", "--engine", "godot", "--out", "prepared", cwd=project)
    assert (done.returncode, [each.name for each in (project / "prepared").iterdir()]) == (0, ["wedge"]), done.stderr
    assert read(project / "prepared/wedge/wedge.report.json")["collider"] is None


def test_a_site_and_exported_guides_are_known_as_our_own(project):
    reports = ["--reports", "reports/run.json", "reports/falsify.json"]
    done = witness("gallery", "fails", *reports, "--no-render", "--out", "site", cwd=project)
    assert done.returncode == 0, done.stderr
    assert [path.name for path in project.glob("site/witnesses/holds/*")] == []
    done = witness("guides", "export", "rules", "--format", "cursor", "--target", "5.2", cwd=project)
    assert done.returncode == 0, done.stderr
