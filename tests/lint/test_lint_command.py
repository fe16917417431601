"""`witness lint` and `witness api`, as a person runs them."""

import json
import shlex

import jsonschema
import pytest
import yaml
from support import NEWEST_VERSION, ROOT, since, witness, witness_json, write_files

from witness.api_record.record import RECORD_FILE
from witness.lint.paths import lint_paths

OLD = "import bpy\nif bpy.data.actions:\n    größe = bpy.data.actions[0].fcurves\n"
SLOW = "import bpy\nfor _ in range(9):\n    bpy.ops.object.empty_add()\n"
SARIF_SCHEMA = ROOT / "tests/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


def places(path, **options):
    return [(each.line, each.column, each.rule, each.versions) for each in lint_paths([path], **options).findings]


def test_json_names_the_line_the_versions_and_the_replacement(tmp_path):
    code, report = witness_json("lint", "old.py", "--target", "4.5-5.1", cwd=write_files(tmp_path, {"old.py": OLD}))
    (finding,) = report["findings"]
    wanted = {"path": "old.py", "line": 3, "rule": "attribute", "severity": "error", "versions": ["5.0", "5.1"]}
    assert (code, {key: finding[key] for key in wanted}) == (1, wanted)
    assert "action_get_channelbag_for_slot" in finding["replacement"]


def test_warnings_fail_only_with_strict():
    done = witness("lint", "-", "--select", "advice", input=SLOW)
    assert (done.returncode, done.stdout.split(": ")[:2]) == (0, ["<stdin>:3:20", "warning"])
    assert "could not be resolved" in done.stdout
    assert witness("lint", "-", "--strict", "--select", "advice", input=SLOW).returncode == 1


@pytest.mark.parametrize(
    ("settings", "flags", "code"),
    [
        ("", "", 0),
        ("", "--select bl-info", 0),
        ("", "--select bl-info,operator-in-loop", 1),
        ("", "--select advice --ignore operator-in-loop", 0),
        ("", "--select advise", 2),
        ('select = ["advice"]', "", 1),
        ('select = ["advice"]', "--ignore advice", 0),
        ('select = ["advice"]\nignore = ["operator-in-loop"]', "", 0),
        ('ignore = ["operator-in-loop"]', "--select operator-in-loop", 1),
        ('select = ["advise"]', "", 2),
    ],
)
def test_advice_is_given_only_where_it_is_selected(tmp_path, settings, flags, code):
    write_files(tmp_path, {"slow.py": SLOW, "witness.toml": f"[lint]\n{settings}\n"})
    assert witness("lint", ".", "--strict", *flags.split(), cwd=tmp_path).returncode == code


def test_a_baseline_that_lists_advice_serves_with_it_and_without(tmp_path):
    command = ("lint", ".", "--strict", "--baseline", "old.json")
    write_files(tmp_path, {"slow.py": SLOW, "old.py": OLD})
    witness(*command, "--select", "advice", "--write-baseline", cwd=tmp_path)
    for flags, covered in (((), 1), (("--select", "advice"), 2)):
        code, report = witness_json(*command, *flags, cwd=tmp_path)
        assert (code, report["summary"]["in_baseline"]) == (0, covered)


def test_a_property_of_another_addon_is_said_once_and_a_baseline_covers_every_use(tmp_path):
    use = "import bpy\nbpy.context.scene.farm_queue\nprint(bpy.context.scene.farm_queue)\n"
    entry = 'bl_info = {"name": "Tally"}\nfrom . import a, b\n'
    write_files(tmp_path, {"tally/__init__.py": entry, "tally/a.py": use, "tally/b.py": use})
    (finding,) = lint_paths([tmp_path / "tally"]).findings
    assert (finding.path[-4:], finding.line, "the first of 4 uses" in finding.message) == ("a.py", 2, True)
    witness("lint", "tally", "--baseline", "old.json", "--write-baseline", cwd=tmp_path)
    assert witness("lint", "tally/b.py", "--strict", cwd=tmp_path).returncode == 1
    assert witness("lint", "tally/b.py", "--strict", "--baseline", "old.json", cwd=tmp_path).returncode == 0


def test_sarif_is_valid(tmp_path):
    write_files(tmp_path, {"my scripts/öld #1.py": OLD, "slow.py": SLOW, "torn.py": "def ("})
    witness("lint", ".", "--select", "advice", "--sarif", "out.sarif", cwd=tmp_path)
    document = json.loads((tmp_path / "out.sarif").read_text("utf-8"))
    jsonschema.validate(document, json.loads(SARIF_SCHEMA.read_text("utf-8")))
    (run,) = document["runs"]
    uris = [each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in run["results"]]
    assert uris == ["slow.py", "torn.py", "my%20scripts/%C3%B6ld%20%231.py"]
    rules = [run["tool"]["driver"]["rules"][each["ruleIndex"]]["id"] for each in run["results"]]
    assert rules == ["operator-in-loop", "syntax", "attribute"]


def test_in_ci_paths_start_at_the_repositorys_root_wherever_the_command_ran(tmp_path):
    write_files(tmp_path, {"addons/tool/old.py": OLD, "shared/old.py": OLD})
    options = {"cwd": tmp_path / "addons/tool", "GITHUB_WORKSPACE": tmp_path, "GITHUB_ACTIONS": "true"}
    done = witness("lint", "old.py", "../../shared", "--select", "advice", "--sarif", "out.sarif", **options)
    results = json.loads((tmp_path / "addons/tool/out.sarif").read_text("utf-8"))["runs"][0]["results"]
    uris = sorted(each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results)
    assert uris == ["addons/tool/old.py", "shared/old.py"]
    assert all(f"::error file={uri}," in done.stdout for uri in uris)


def test_github_annotations_escape_a_files_name(tmp_path):
    done = witness("lint", ".", "--format", "github", cwd=write_files(tmp_path, {"a,b.py": OLD}))
    assert done.stdout.startswith(
        f"::error file=a%2Cb.py,line=3,title=attribute::Action.fcurves is missing on 5.0-{NEWEST_VERSION}"
    )


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + OLD.encode(),
        OLD.replace("\n", "\r\n").encode(),
        OLD.replace("\n", "\r").encode(),
        OLD.replace("import bpy", "import bpy  # \f \x85 \u2028").encode(),
        OLD.replace("    größe", "\tgröße___").encode(),
        OLD.replace("import bpy", "# coding: latin-1").encode("latin-1"),
    ],
    ids=["mark", "crlf", "cr", "separators", "tab", "coding"],
)
def test_a_file_lints_the_same_however_it_was_saved(data, tmp_path):
    assert places(write_files(tmp_path, {"old.py": data})) == [(3, 33, "attribute", since("5.0"))]


@pytest.mark.parametrize("data", [b"def (", b"a\0b", b"\xff\xfe" + OLD.encode("utf-16-le"), b"x = '\xe9'", b"(" * 9999])
def test_a_file_that_cannot_be_parsed_is_a_finding_and_the_rest_go_on(data, tmp_path):
    assert [each[2] for each in places(write_files(tmp_path, {"a.py": data, "b.py": OLD}))] == ["syntax", "attribute"]


@pytest.mark.parametrize(
    ("code", "is_ignored"),
    [
        ("import bgl  # witness: ignore[import] Only for 4.x.", True),
        ("import bgl  # witness: ignore", True),
        ("# witness: ignore[socket, import]\nimport bgl", True),
        ("import bgl\n# witness: ignore-file[import]", True),
        ("import bgl  # witness: ignore[socket]", False),
        ("# witness: ignore[import]\nimport os\nimport bgl", False),
        ("import bgl; '# witness: ignore'", False),
    ],
)
def test_ignore_comments(code, is_ignored, tmp_path):
    report = lint_paths([write_files(tmp_path, {"a.py": code})])
    assert (report.ignored, len(report.findings)) == (is_ignored, not is_ignored)


def test_the_target_is_the_settings_else_the_manifests(tmp_path):
    manifest = 'blender_version_min = "4.5.0"\nblender_version_max = "5.2.0"'
    write_files(tmp_path, {"blender_manifest.toml": manifest, "old.py": OLD, "vendor/old.py": OLD})
    assert [each[3] for each in places(tmp_path)] == [["5.0", "5.1"]] * 2
    settings = '[tool.witness.lint]\ntarget = ">=5.3"\nexclude = ["vendor"]\nknown = ["Scene.mood"]'
    write_files(tmp_path, {"pyproject.toml": settings, "own.py": "import bpy\nbpy.context.scene.mood"})
    assert [each[3] for each in places(tmp_path)] == [since("5.3")]


def test_a_baseline_hides_old_findings_even_when_they_move_and_no_new_ones(tmp_path):
    write_files(tmp_path, {"src/old.py": OLD})
    assert witness("lint", "src", "--baseline", "base.json", "--write-baseline", cwd=tmp_path).returncode == 0
    write_files(tmp_path, {"src/old.py": "\n\n" + OLD + OLD})
    code, report = witness_json("lint", ".", "--baseline", "../base.json", cwd=tmp_path / "src")
    assert (code, len(report["findings"]), report["summary"]["in_baseline"]) == (1, 1, 1)


def test_fix_rewrites_only_a_spelling_that_works_on_the_whole_target(tmp_path):
    before = (
        b"\xef\xbb\xbfimport bpy\r\n"
        b"\xc3\xa9 = bpy.data.materials[0].node_tree.nodes['Principled BSDF'].inputs['Sheen']  # Sheen\r\n"
        b"bpy.context.scene.sequence_editor.sequences_all\r\n"
        b"bpy.context.scene.render.engine = 'BLENDER_EEVEE_NEXT'\r\n"
        b"bpy.ops.export_scene.obj(filepath='a.obj', use_selection=True)"
    )
    script = write_files(tmp_path, {"a.py": before}) / "a.py"
    for target, old, new in (
        (f"4.2-{NEWEST_VERSION}", b"'Sheen'", b"'Sheen Weight'"),
        (f"4.4-{NEWEST_VERSION}", b"sequences_all", b"strips_all"),
        (f"5.0-{NEWEST_VERSION}", b"EEVEE_NEXT", b"EEVEE"),
    ):
        assert witness("lint", script, "--fix", "--target", target).returncode == 1
        before = before.replace(old, new)
        assert script.read_bytes() == before


def test_fix_on_standard_input_writes_the_script_to_standard_output():
    done = witness("lint", "-", "--fix", input="import bpy\nbpy.data.lamps\n")
    assert (done.returncode, done.stdout) == (0, "import bpy\nbpy.data.lights\n")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("gone.py", "no such file"),
        ("old.py --target 3.6", "no known Blender"),
        ("old.py --target soon", "soon"),
        ("old.py --ignore sockets", "socket"),
        ("old.py --baseline gone.json", "--write-baseline"),
        ("old.py --baseline old.py", "not a baseline"),
        ("old.py --baseline old.py --write-baseline", "old.py"),
        ("old.py --json out --sarif out", "same place"),
        ("set", "strict must be true or false"),
    ],
)
def test_bad_input_is_named_and_harms_nothing(arguments, complaint, tmp_path):
    write_files(tmp_path, {"old.py": OLD, "set/a.py": "", "set/witness.toml": '[lint]\nstrict = "yes"'})
    done = witness("lint", *arguments.split(), cwd=tmp_path)
    assert (done.returncode, complaint in done.stderr) == (2, True), done.stderr
    assert (tmp_path / "old.py").read_text("utf-8") == OLD


def test_the_pre_commit_hook_lints_the_files_that_it_is_given(tmp_path):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    program, *arguments = shlex.split(hook["entry"])
    write_files(tmp_path, {"old.py": OLD, "fine.py": ""})
    codes = [witness(*arguments, name, cwd=tmp_path).returncode for name in ("old.py", "fine.py")]
    assert (program, codes) == ("witness", [1, 0])


def test_api_says_what_replaces_a_name_and_which_witness_proves_it():
    code, answer = witness_json("api", "Mesh.calc_normals")
    assert (code, answer["versions"], answer["witness"]) == (0, [], "custom-normals-shade")
    assert "corner_normals" in answer["replacement"]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("obj.select_set", "select_set(state: bool, view_layer: ViewLayer = ...)"),
        ("bpy.context.scene.node_tree", "exists on   4.2-4.5"),
        ("ShaderNodeMath", "Value: Float, at [2]"),
        ("wm.usd_export", "export_textures: bool (4.2-4.5)"),
        ("Object.type", "read-only"),
        ("bpy.types.ActionSlot", f"exists on   4.4-{NEWEST_VERSION}"),
        ("CompositorNodeRLayers", f"exists on   4.2-{NEWEST_VERSION}"),
    ],
)
def test_api_describes(name, wanted):
    assert wanted in witness("api", name).stdout


def test_api_suggests_near_names():
    code, answer = witness_json("api", "Mesh.calc_normal")
    assert (code, answer["suggestions"][0]) == (1, "Mesh.calc_normals")


def test_api_lists_what_went_and_came():
    _, changes = witness_json("api", "--diff", "4.5", "5.2")
    removed, added = ({each["name"] for each in changes[key]} for key in ("removed", "added"))
    assert {"Action.fcurves", "bgl", "ShaderNodeSeparateRGB"} <= removed
    assert "PoseBone.select" in added - removed
    assert witness("api", "--diff", "3.6", "5.2").returncode == 2


def test_the_record_is_compact():
    assert RECORD_FILE.stat().st_size < 2_500_000
