"""An outside renderer: three.js in Chromium, which is handed each file from disk and opens no connection."""

import base64
import io
import json
import re
import shutil
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import Route, sync_playwright

from ..core.paths import PACKAGE_ROOT
from ..measure.fbx import Fbx

THREE = PACKAGE_ROOT / "tests" / "node_modules" / "three"
_SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


@contextmanager
def viewer() -> Iterator[Callable[..., list[Image.Image]]]:
    """Gives a function that draws glTF and FBX files, all with the cameras and the clip of the first.

    Each picture has three views at rest, then three at one moment of the clip, which are empty if the file lacks it.
    """
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_SOFTWARE)
        page = browser.new_context(offline=True).new_page()
        page.route("http://localhost/**", _from_disk)
        page.goto(f"http://localhost{_url(Path(__file__).with_suffix('.html'))}")
        page.wait_for_function("Boolean(window.draw)")

        def draw(first: Path, *others: Path) -> list[Image.Image]:
            shots: list[dict[str, Any]] = []
            for path in (first, *others):
                fbx = _fbx_header(path) if path.suffix.lower() == ".fbx" else None
                shots.append(page.evaluate("(given) => draw(...given)", [_url(path), fbx, *shots[:1]]))
            return [_side_by_side(each["rest"]["png"], each["posed"]["png"]) for each in shots]

        yield draw


def _side_by_side(*encoded: str) -> Image.Image:
    pictures = (Image.open(io.BytesIO(base64.b64decode(each))).convert("RGB") for each in encoded)
    return Image.fromarray(np.hstack([np.asarray(each) for each in pictures]))


def _fbx_header(path: Path) -> dict[str, Any]:
    """What FBXLoader does not tell. `axes` are the file's right, up and front."""
    data = path.read_bytes()

    def setting(name: str, default: int) -> Any:
        if found := re.search(rb'"%b", *"\w*", *"\w*", *"", *([-\d.e]+)' % name.encode(), data):
            return json.loads(found[1])
        found = re.search(rb"\0%bS.{4}[a-z]*S.{4}[A-Za-z]*S\0{4}([ID])(.{8})" % name.encode(), data, re.DOTALL)
        return struct.unpack_from("<" + found[1].decode().lower(), found[2])[0] if found else default

    roles = enumerate(("Coord", "Up", "Front"))
    axes = [np.eye(3)[setting(f"{role}Axis", usual)] * setting(f"{role}AxisSign", 1) for usual, role in roles]
    takes = Fbx.read(path, skip=("Geometry", "AnimationCurve", "Connections")).takes
    metres = setting("UnitScaleFactor", 1) / 100
    return {
        "axes": np.array(axes).tolist(),
        "metres": metres,
        "takes": takes,
        "fromBlender": b"Blender (stable FBX IO)" in data,
    }


def _url(path: Path) -> str:
    return f"/disk{quote(path.absolute().as_posix())}"


def _from_disk(route: Route) -> None:
    _, place, rest = unquote(urlsplit(route.request.url).path).split("/", 2)
    path = {"three": THREE, "disk": Path("/")}[place] / rest
    if not path.is_file() and place == "disk":
        path = _texture_near(path)
    if path.name == "FBXLoader.js":
        before, start, after = path.read_text("utf-8").partition("generateTracks( rawTracks ) {")
        route.fulfill(body=f"{before}{start} alignKeys(rawTracks); {after}", content_type="text/javascript")
    elif path.is_file():
        route.fulfill(path=path)
    else:
        route.fulfill(status=404)


def _texture_near(path: Path) -> Path:
    """An FBX file names its textures by the artist's paths. Engines look for the name in and under its folder."""
    folder = next(each for each in path.parents if each.is_dir())
    if not any(each.suffix.lower() == ".fbx" for each in folder.iterdir()):
        return path
    return next((each for each in sorted(folder.rglob("*")) if each.name.lower() == path.name.lower()), path)
