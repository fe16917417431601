"""An outside renderer: three.js in Chromium, which is handed each file from disk and opens no connection."""

import base64
import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from PIL import Image
from playwright.sync_api import Route, sync_playwright

from ..core.paths import PACKAGE_ROOT

THREE = PACKAGE_ROOT / "tests" / "node_modules" / "three"
_SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


@contextmanager
def viewer() -> Iterator[Callable[..., list[Image.Image]]]:
    """Gives a function that draws glTF files from three sides, all with the cameras and the pose of the first."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_SOFTWARE)
        page = browser.new_context(offline=True).new_page()
        page.route("http://localhost/**", _from_disk)
        page.goto(f"http://localhost{_url(Path(__file__).with_suffix('.html'))}")
        page.wait_for_function("Boolean(window.draw)")

        def draw(first: Path, *others: Path) -> list[Image.Image]:
            shots = [page.evaluate("(url) => draw(url)", _url(first))]
            shots += [page.evaluate("(given) => draw(...given)", [_url(each), shots[0]]) for each in others]
            return [Image.open(io.BytesIO(base64.b64decode(each["png"]))).convert("RGB") for each in shots]

        yield draw


def _url(path: Path) -> str:
    return f"/disk{quote(path.absolute().as_posix())}"


def _from_disk(route: Route) -> None:
    _, place, rest = unquote(urlsplit(route.request.url).path).split("/", 2)
    path = {"three": THREE, "disk": Path("/")}[place] / rest
    if path.is_file():
        route.fulfill(path=path)
    else:
        route.fulfill(status=404)
