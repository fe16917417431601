import pytest
from support import results_by_name, witness, witness_json, write_files

from witness.core import settings
from witness.core.errors import UsageError

TABLE = 'paths = ["ch\u00e9cks"]\naddon = "src/tool"\nblenders = ["4.5", "builds/blender"]\ntimeout = 30\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "head"), [("witness.toml", ""), ("pyproject.toml", "[tool.witness]\n")])
def test_either_file_is_found_from_below_however_it_was_saved(name, head, newline, encoding, tmp_path):
    write_files(tmp_path, {name: (head + TABLE).replace("\n", newline).encode(encoding), "deep/er/file": ""})
    assert settings.load(tmp_path / "deep/er") == settings.Settings(
        tmp_path / name,
        [tmp_path / "ch\u00e9cks"],
        tmp_path / "src/tool",
        ["4.5", str(tmp_path / "builds/blender")],
        30,
    )


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('blender = ["4.5"]', "unknown key 'blender'; did you mean blenders?"),
        ("zzz = 1", "the keys are paths, addon"),
        ("blenders = [4.5]", "blenders must be a list of texts in quotes"),
        ('timeout = "soon"', "timeout must be a number"),
        ("timeout = true", "timeout must be a number"),
        ("addon = 1", "addon must be a path"),
        ("paths = [", "not valid TOML"),
        ('addon = "caf\xe9"'.encode("cp1252"), ":1: not UTF-8"),
        ('paths = ["a\\u0000b"]', "cannot be a path"),
        pytest.param('addon = "~nobody-at-all/tool"', "cannot be a path", marks=pytest.mark.posix("list of users")),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(text, complaint, tmp_path):
    write_files(tmp_path, {"witness.toml": text})
    with pytest.raises(UsageError, match=r"witness\.toml") as raised:
        settings.load(tmp_path)
    assert complaint in str(raised.value)


def test_the_search_passes_other_tools_files_and_stops_at_the_repository(tmp_path):
    files = {"witness.toml": "timeout = 1", "repo/.git/HEAD": "", "repo/lib/pyproject.toml": "not [ toml"}
    write_files(tmp_path, files)
    assert settings.load(tmp_path / "repo/lib") == settings.Settings()
    write_files(tmp_path, {"repo/witness.toml": "timeout = 2", "repo/pyproject.toml": "[tool.witness]\ntimeout = 3"})
    assert settings.load(tmp_path / "repo/lib").timeout == 2


def test_a_run_uses_them_and_a_flag_overrides_them(tmp_path):
    assert witness("new", "witness", tmp_path / "checks", "--name", "mine").returncode == 0
    write_files(tmp_path, {"witness.toml": 'paths = ["checks"]\nblenders = ["4.5"]'})
    _, report = witness_json("run", cwd=tmp_path)
    assert (report["runs"][0]["blender"][:3], list(results_by_name(report))) == ("4.5", ["mine"])
    _, report = witness_json("run", "wave-displace", "--blender", "5.2", cwd=tmp_path)
    assert (report["runs"][0]["blender"][:3], list(results_by_name(report))) == ("5.2", ["wave-displace"])


def test_a_character_that_only_looks_like_a_space_is_named(tmp_path):
    (tmp_path / "witness.toml").write_text("# Ours\ntimeout =\u00a05\n", "utf-8")
    with pytest.raises(UsageError, match=r"line 2.*NO-BREAK SPACE"):
        settings.load(tmp_path)
