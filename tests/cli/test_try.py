import os

import pytest
from support import executable_or_wheel, results_by_name, witness, witness_json, write_files


def test_a_script_gets_a_status_and_a_traceback_for_each_version(tmp_path):
    script = """
        import bpy
        assert __name__ == "__main__" and "Cube" in bpy.data.objects
        bpy.context.scene.render.engine = "BLENDER_EEVEE_NEXT"
    """
    write_files(tmp_path, {"my script.py": script})
    blenders = ["--blender", "4.5", "--blender", executable_or_wheel(), "--blender", "5.2"]
    code, report = witness_json("try", "my script.py", *blenders, cwd=tmp_path)
    results = [run["results"][0] for run in report["runs"]]
    assert (code, [each["status"] for each in results]) == (1, ["pass", "pass", "error"])
    assert (results[2]["line"], results[2]["traceback"].count("File ")) == (4, 1)
    name = '"my script.py"' if os.name == "nt" else "'my script.py'"
    assert results[2]["command"].endswith(f"try {name} --blender 5.2")


def test_arguments_the_working_folder_and_exit_codes(tmp_path):
    script = """
        import pathlib, sys
        words = sys.argv[sys.argv.index("--") + 1:]
        pathlib.Path("seen.txt").write_text(repr(words))
        sys.exit(int(words[-1]))
    """
    write_files(tmp_path, {"s.py": script})
    assert witness("try", "s.py", "--", "--json", "a b", "0", cwd=tmp_path).returncode == 0
    assert (tmp_path / "seen.txt").read_text() == "['--json', 'a b', '0']"
    done = witness("try", "s.py", "--", "7", cwd=tmp_path)
    assert (done.returncode, "sys.exit(7)" in done.stdout) == (1, True)
    assert witness("try", "missing.py", cwd=tmp_path).returncode == 2


def test_unittest_cases_get_a_result_each_and_a_crash_is_blamed_on_its_test(tmp_path):
    cases = """
        import unittest
        import bpy

        class A(unittest.TestCase):
            def test_passes(self):
                self.assertTrue(hasattr(bpy.ops.my_tool, "make_ring") and bpy.context.scene.my_tool.count)
            def test_fails(self):
                self.assertEqual(len(bpy.data.objects), 0)
            def test_raises(self):
                bpy.data.objects["Nothing"]
            def test_sub(self):
                for number in (1, 2):
                    with self.subTest(number=number):
                        self.assertEqual(number, 1)
            @unittest.skip("not today")
            def test_skips(self): ...

        class B(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                raise OSError("no fixture")
            def test_never(self): ...

        class C(unittest.TestCase):
            def test_crashes(self):
                __import__("faulthandler")._read_null()

        unittest.main()
    """
    write_files(tmp_path, {"cases.py": cases})
    witness("new", "addon", "my_tool", cwd=tmp_path)
    code, report = witness_json("try", "cases.py", "--addon", "my_tool", cwd=tmp_path)
    results = results_by_name(report)
    assert code == 1
    assert {name: result["status"] for name, result in results.items()} == {
        "A.test_fails": "fail",
        "A.test_passes": "pass",
        "A.test_raises": "error",
        "A.test_skips": "skip",
        "A.test_sub": "fail",
        "setUpClass (cases.B)": "error",
        "C.test_crashes": "crash",
    }
    assert (results["A.test_fails"]["line"], "number=2" in results["A.test_sub"]["traceback"]) == (9, True)


def test_a_syntax_error_and_a_script_that_never_ends(tmp_path):
    write_files(tmp_path, {"old.py": "import bpy\nprint 'hello'\n", "loop.py": "while True: pass"})
    result = results_by_name(witness_json("try", tmp_path / "old.py")[1])["old.py"]
    assert (result["status"], result["line"]) == ("error", 2)
    code, report = witness_json("try", tmp_path / "loop.py", "--timeout", "1")
    assert (code, results_by_name(report)["loop.py"]["status"]) == (1, "timeout")


CASE = "import sys, unittest\nclass T(unittest.TestCase):\n    def test_a(self): assert {}\n"
BY_RESULT = "sys.exit(not unittest.main(argv=['x'], exit=False).result.wasSuccessful())"
OWN_RUNNER = "import unittest\nunittest.TextTestRunner().run(unittest.defaultTestLoader.discover('suite'))"


@pytest.mark.parametrize(
    ("script", "code", "statuses"),
    [
        (CASE.format(1) + BY_RESULT, 0, {"T.test_a": "pass"}),
        (CASE.format(0) + BY_RESULT, 1, {"T.test_a": "fail"}),
        (CASE.format(0) + "sys.exit()", 1, {"T.test_a": "fail"}),
        (CASE.format(1).replace("def ", "async def "), 1, {"T.test_a": "error"}),
        (CASE.format(1).replace("test_a", "check_a"), 1, {"T": "error"}),
        ("from suite.test_far import *", 1, {"T.test_a": "fail"}),
        (OWN_RUNNER, 1, {"T.test_a": "fail"}),
        ("def test_a(): ...\nclass TestB:\n def test_b(s): ...", 1, {"test_a": "error", "TestB.test_b": "error"}),
        ("def test_a(): ...\ndef test_b(): ...\nglobals()['test_a']()\nif 0: test_b()", 0, {"s.py": "pass"}),
        ("assert False", 1, {"s.py": "fail"}),
        ("'To do.'", 2, {"s.py": "skip"}),
    ],
    ids=["holds", "fails", "exits", "async", "misnamed", "imported", "runner", "pytest", "called", "assert", "empty"],
)
def test_no_test_goes_unrun_and_unmentioned(script, code, statuses, tmp_path):
    write_files(tmp_path, {"s.py": script, "suite/test_far.py": CASE.format(0)})
    exit_code, report = witness_json("try", "s.py", cwd=tmp_path, PYTHONOPTIMIZE=1)
    results = report["runs"][0]["results"]
    assert (exit_code, [(each["witness"], each["status"]) for each in results]) == (code, list(statuses.items()))


def test_a_huge_message_is_cut_in_the_middle(tmp_path):
    write_files(tmp_path, {"s.py": "raise RuntimeError('start ' + 'y' * 20_000_000 + ' end')"})
    done = witness("try", "s.py", cwd=tmp_path)
    assert len(done.stdout) < 30_000
    assert all(part in done.stdout for part in ("RuntimeError: start y", "characters left out", "y end"))
