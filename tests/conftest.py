import sys

import pytest
import window


@pytest.fixture(scope="session")
def extension_zip(tmp_path_factory):
    return window.build_zip(tmp_path_factory.mktemp("zip"))


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="also run the tests that are too slow for every commit")


def pytest_runtest_setup(item):
    for name, is_here in (("posix", sys.platform != "win32"), ("linux", sys.platform == "linux")):
        if marker := item.get_closest_marker(name):
            assert marker.args, f"the marker {name} must name what the other systems lack"
            if not is_here:
                pytest.skip(f"this system has no {marker.args[0]}")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("thorough"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("thorough")])
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]
