from support import executable, results_by_name, witness, witness_json, write_files


def test_a_script_gets_a_status_and_a_traceback_for_each_version(tmp_path):
    script = """
        import bpy
        assert __name__ == "__main__" and "Cube" in bpy.data.objects
        bpy.context.scene.render.engine = "BLENDER_EEVEE_NEXT"
    """
    write_files(tmp_path, {"my script.py": script})
    blenders = ["--blender", "4.5", "--blender", executable(), "--blender", "5.2"]
    code, report = witness_json("try", "my script.py", *blenders, cwd=tmp_path)
    results = [run["results"][0] for run in report["runs"]]
    assert (code, [each["status"] for each in results]) == (1, ["pass", "pass", "error"])
    assert (results[2]["line"], results[2]["traceback"].count("File ")) == (4, 1)
    assert results[2]["command"].endswith("try 'my script.py' --blender 5.2")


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
        import ctypes, unittest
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
                ctypes.string_at(0)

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
