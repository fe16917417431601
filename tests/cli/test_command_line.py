import json
import sys
from xml.etree import ElementTree

import pytest
from support import (
    NEWEST_VERSION,
    ROOT,
    WITNESS,
    call,
    executable,
    executable_or_wheel,
    results_by_name,
    wheel_python,
    witness,
    witness_json,
    words_of,
    write_files,
)


def test_light_link_studio_passes_with_the_report_of_the_design():
    code, report = witness_json("run", "light-link-studio")
    assert (code, report["schema"], report["runs"][0]["blender"][:4]) == (0, 1, "5.2.")
    result = results_by_name(report)["light-link-studio"]
    assert (result["falsifier"], result["status"]) == (None, "pass")
    assert [gate["code"] for gate in result["gates"]] == [3, 4, 5, 6, 7, 8]
    ratio = result["gates"][3]
    assert (ratio["name"], ratio["expected"], ratio["ok"]) == ("ratio", ">= 3", True)
    assert ratio["value"] >= 3


def test_a_failure_gives_gate_value_bound_and_a_command_that_repeats_it():
    done = witness("run", "light-link-studio", "--skip-link", "--samples", "8")
    assert done.returncode == 5
    assert "reads_back (exit 5): measured None, expected == Receivers" in done.stdout
    repeat = next(line.partition("Repeat: ")[2] for line in done.stdout.splitlines() if "Repeat: " in line)
    assert "samples=8" in repeat
    assert call(words_of(repeat)).returncode == 5


def test_falsify_ends_each_result_at_its_own_gate():
    code, report = witness_json("falsify", "light-link-studio")
    last = {each["falsifier"]: (each["status"], each["gates"][-1]["code"]) for each in report["runs"][0]["results"]}
    assert code == 0
    assert last == {
        "skip-link": ("fail", 5),
        "invert-link": ("fail", 6),
        "keep-link": ("fail", 7),
        "change-key": ("fail", 8),
    }


@pytest.mark.thorough
def test_eevee_obeys_the_link_but_on_4_2_ignores_it():
    flags = ["--engine", "EEVEE", "--samples", "1", "--blender", "4.2", "--blender", "5.2", "--timeout", "600"]
    code, report = witness_json("run", "light-link-studio", *flags)
    assert (code, [run["results"][0]["status"] for run in report["runs"]]) == (6, ["fail", "pass"])


@pytest.mark.linux("software OpenGL")
def test_eevee_renders_the_probe():
    assert (
        witness("run", "light-link-studio", "--engine", "EEVEE", "--samples", "1", "--timeout", "600").returncode == 0
    )


@pytest.mark.linux("EGL driver to hide")
def test_eevee_skips_where_there_is_no_opengl(tmp_path):
    no_driver = {"__EGL_VENDOR_LIBRARY_DIRS": tmp_path, "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    code, report = witness_json("run", "light-link-studio", "--engine", "EEVEE", **no_driver)
    result = results_by_name(report)["light-link-studio"]
    assert (code, result["status"]) == (2, "skip")
    assert "OpenGL" in result["message"]


def test_blenders_of_every_kind_give_one_report_in_their_order():
    kinds = [executable_or_wheel(), wheel_python("4.5"), "5.2-5.3", "5.0"]
    code, report = witness_json("run", "wave-displace", *(word for each in kinds for word in ("--blender", each)))
    assert code == 0
    assert [run["blender"][:3] for run in report["runs"]][1:] == ["4.5", "5.2", "5.3", "5.0"]


@pytest.mark.linux("Debian executable")
def test_a_checkout_runs_inside_an_executable():
    inside = [executable(), "--background", "--factory-startup", "--python", ROOT / "__main__.py", "--"]
    assert call([*inside, "run", "light-link-studio", "--skip-link"]).returncode == 5


def test_a_run_of_skips_alone_is_not_green_and_force_runs_it():
    done = witness("run", "exit-pre-sidecar", "--blender", "4.5")
    assert (done.returncode, "nothing was checked" in done.stdout) == (2, True)
    _, report = witness_json("run", "exit-pre-sidecar", "--blender", "4.5", "--force")
    assert results_by_name(report)["exit-pre-sidecar"]["status"] in ("fail", "error")


def test_list_and_show():
    _, listing = witness_json("list", "--tag", "rendering", "--skip-tag", "showcase")
    entry = next(each for each in listing["witnesses"] if each["name"] == "light-link-studio")
    assert all("rendering" in each["tags"] for each in listing["witnesses"])
    assert [gate["sentinel"] for gate in entry["gates"]] == [True, True, False, False, False, False]
    assert (entry["falsifiers"][0]["name"], entry["falsifiers"][0]["trips"]) == ("skip-link", "reads_back")
    shown = witness("show", "light-link-studio").stdout
    assert all(word in shown for word in ("--samples", "--skip-link", "receiver_collection"))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("rnu", "did you mean run?"),
        ("run light-link-studoi", "did you mean light-link-studio?"),
        ("run --tag rendring", "did you mean rendering?"),
        ("run light-link-studio --skip-lnik", "did you mean --skip-link?"),
        ("run light-link-studio --samples 0", "from 1 to 256"),
        ("run light-link-studio --samples many", "from 1 to 256"),
        ("run light-link-studio --engine OPTIX", "one of CYCLES, EEVEE"),
        ("run light-link-studio --set sample=2", "did you mean samples?"),
        ("run light-link-studio --skip-link --keep-link", "one falsifier at a time"),
        ("run --skip-link", "need that one witness named"),
        ("run wave-displace --jobs 0", "above 0"),
        ("run wave-displace --timeout nan", "seconds"),
        ("run wave-displace --blender /no/such/blender", "no Blender at"),
        ("run wave-displace --blender 3.6", f"Witness knows 4.2 to {NEWEST_VERSION}"),
        ("run wave-displace --blender 5.3-4.2", "backwards"),
        ("run wave-displace --blender {python}", "without bpy"),
        ("run wave-displace --json {python}/report.json", "cannot write"),
        ("run wave-displace --junit .", "it is a folder"),
        ("run wave-displace --json a.json --junit a.json", "same file"),
        ("run --json mine.py", "will not write"),
        ("run wave-displace --shard 3/2", "I/N"),
        ("run wave-displace --allow-empty", "goes with --shard"),
        ("run wave-displace --addon nowhere", "no add-on at"),
        ("run nowhere/", "no such file or folder"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(arguments, complaint, tmp_path):
    done = witness(*(word.format(python=sys.executable) for word in arguments.split()), cwd=tmp_path)
    lines = [line for line in done.stderr.splitlines() if not line.startswith("Fetching")]
    assert (done.returncode, done.stdout, len(lines)) == (2, "", 1), done.stderr
    assert complaint in lines[0]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.posix("links for every user")
def test_a_cached_blender_of_the_wrong_version_is_refused(tmp_path):
    (tmp_path / "blenders").mkdir()
    (tmp_path / "blenders" / "4.5").symlink_to(wheel_python("5.0").parent.parent)
    done = witness("run", "wave-displace", "--blender", "4.5", WITNESS_CACHE=tmp_path)
    assert (done.returncode, "Blender 4.5 is in fact 5.0" in done.stderr) == (2, True)


MIXED = """
    from witness import Gate, Witness

    class Base(Witness, abstract=True):
        gate = Gate("<b>a & b</b>", equals="]]>")

    class Holds(Base):
        "A claim."
        def measure(self):
            print("chatter of a pass")
            yield self.gate.of("]]>")

    class Fails(Base):
        "A claim."
        def measure(self):
            print("chatter of a failure \\x1b[31m\\x00")
            yield self.gate.of("<script>alert(1)</script>")

    class Raises(Base):
        "A claim."
        def measure(self):
            raise ValueError("d\u00e9j\u00e0 <vu>")

    class Skips(Base):
        "A claim."
        def measure(self):
            self.skip("not <here>")
"""


def test_reports_keep_the_statuses_apart_and_text_as_text(tmp_path):
    folder = write_files(tmp_path / "caf\u00e9 & cr\u00e8me", {"mixed bag.py": MIXED})
    done = call([*WITNESS, "run", folder, "--json", "r.json", "--junit", "r.xml", "--html", "r.html"], cwd=folder)
    assert done.returncode == 3
    assert "1 passed, 1 failed, 1 error, 1 skipped" in done.stdout.splitlines()[-1]
    assert "chatter of a failure" in done.stdout
    assert "chatter of a pass" not in done.stdout
    assert "\x1b" not in done.stdout

    suite = ElementTree.parse(folder / "r.xml").getroot()[0]
    assert {case.get("name"): [child.tag for child in case] for case in suite} == {
        "holds": [],
        "fails": ["failure"],
        "raises": ["error"],
        "skips": ["skipped"],
    }
    assert [suite.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert results_by_name(json.loads((folder / "r.json").read_text()))["raises"]["message"].endswith(
        "d\u00e9j\u00e0 <vu>"
    )
    page = (folder / "r.html").read_text("utf-8")
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert" in page
    assert "chatter of a pass" in witness("run", f"{folder}::holds", "--verbose").stdout
