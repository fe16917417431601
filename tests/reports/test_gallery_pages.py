"""The site and the single-file matrix in a real Chromium, opened from disk."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import witness, write_files

pytestmark = pytest.mark.xdist_group("chromium")
expect.set_options(timeout=60_000)

PAGES = ["index.html", "matrix.html", "witnesses/gn-socket-rename/index.html"]
MARKUP = """</code></pre>"'><img src=x onerror="window.ran=1"><script>window.ran=1</script> &amp;"""
AWKWARD = f"""
    from witness import Falsifier, Gate, Param, Witness

    TEXT = {MARKUP!r}

    class Awkward(Witness):
        __doc__ = f"{{TEXT}}\\n\\n`{{TEXT}}`"
        tags = (TEXT,)
        word = Param(TEXT, help=TEXT)
        same = Gate(TEXT, equals=TEXT)
        other = Falsifier(TEXT, trips=same)
        def measure(self):
            yield self.same.of(self.word * (1 + self.other), label=TEXT)

    class Raises(Witness):
        "It raises."
        never = Gate("Never", equals=1)
        def measure(self):
            raise ValueError(TEXT)
"""
# The least contrast of any visible text against what lies behind it, as WCAG defines it.
LEAST_CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const luminance = (layers) => {
    for (const colour of layers) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) => (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : []);
  const ratios = [...document.querySelectorAll("body *:not(.unseen *)")]
    .filter((node) => node.firstChild?.nodeType === Node.TEXT_NODE && node.checkVisibility())
    .map((node) => luminance([getComputedStyle(node).color]) / luminance(behind(node)));
  return [Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio))), luminance(behind(document.body))];
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "caf\u00e9 #1"
    done = witness("gallery", "--out", folder, "--no-render")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "install Chromium, or use scripts/test"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """Every test also holds that no script fails, no file is missing and nothing is asked of the network."""
    context, trouble = browser.new_context(offline=True), []
    page = context.new_page()
    page.set_default_timeout(120_000)
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url))
    page.on("requestfailed", lambda request: "ABORTED" in request.failure or trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    yield page
    context.close()
    assert trouble == []


def names(page):
    return set(page.locator(".card:not([hidden]) h2").all_text_contents())


def test_search_and_chips_narrow_the_grid_and_survive_back(page, site):
    examples = json.loads((site / "gallery.json").read_text())["examples"]
    page.goto((site / "index.html").as_uri())
    assert names(page) == {each["name"] for each in examples}
    assert page.locator(".card img").first.evaluate("img => img.decode().then(() => img.naturalWidth)") == 800

    page.get_by_role("searchbox").fill("  NISHITA  sky")
    assert names(page) == {"sky-texture-sun-elevation"}
    page.get_by_role("searchbox").fill("no-such-word(")
    expect(page.get_by_role("status")).to_have_text(f"0 of {len(examples)}")
    page.get_by_role("button", name="Show all").click()

    page.locator("[data-tag=animation]").click()
    page.locator("#more").click()
    page.locator("[data-tag=sequencer]").click()
    tagged = {each["name"] for each in examples if {"animation", "sequencer"} & set(each["tags"])}
    assert names(page) == tagged
    page.get_by_label("Differs by version").check()
    changing = names(page)
    assert {"turntable", "vse-cut-list"} <= changing <= tagged - {"armature-bend"}

    page.get_by_role("link", name="turntable", exact=True).click()
    expect(page.locator("h1")).to_have_text("turntable")
    page.go_back()
    expect(page.locator(".card:not([hidden])")).to_have_count(len(changing))


def test_the_keyboard_alone_reaches_a_witness_and_a_cells_values(page, site):
    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    page.goto((site / "index.html").as_uri())
    page.keyboard.type("/light-link")
    tab_to("[data-tag=rendering]")
    page.keyboard.press("Space")
    expect(page.locator("[data-tag=rendering]")).to_have_attribute("aria-pressed", "true")
    tab_to(".card a")
    expect(page.locator(".card:focus-within")).to_have_css("outline-style", "solid")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("light-link-studio")

    tab_to(".cell")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("outshines the decoy")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".cell").first).to_be_focused()


def test_a_witnesss_page_has_its_still_values_falsifiers_source_and_commands(page, site):
    page.goto((site / "witnesses/bmesh-gear/index.html").as_uri())
    expect(page.get_by_alt_text("brass gears")).to_be_visible()
    gates, falsifiers = (page.locator(".listing").nth(place) for place in (0, 1))
    expect(gates.locator("tr", has_text="A tooth is 16").locator("td").last).to_contain_text("(224, 448, 224)")
    expect(falsifiers.locator("tr", has_text="--skip-cap")).to_contain_text("caught on 5.2")
    expect(page.locator(".source").first).to_contain_text("class BmeshGear(Witness):")
    command = page.locator(".commands code", has_text="--falsifier").inner_text()
    assert witness(*command.split()[1:]).returncode == 3


@pytest.mark.parametrize("width", [1280, 360])
def test_the_bar_of_a_broken_spelling_lies_under_its_versions(page, site, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((site / "matrix.html").as_uri() + "#q=turntable")
    bar = page.locator(".change", has_text="Reach for action.fcurves").locator(".breaks").bounding_box()
    heads = {head.inner_text()[:3]: head.bounding_box() for head in page.locator("thead th").all()[1:]}
    over = [name for name, box in heads.items() if 0 < box["x"] + box["width"] / 2 - bar["x"] < bar["width"]]
    assert over == ["5.0", "5.1", "5.2", "5.3"]
    assert bar["x"] + bar["width"] <= width


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_reads_in_light_and_dark(page, site, name):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((site / name).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        contrast, background = page.evaluate(LEAST_CONTRAST)
        assert contrast >= 4.5
        assert (background > 0.5) == (scheme == "light")


def test_text_from_a_witness_stays_text(page, tmp_path):
    write_files(tmp_path, {"awkward.py": AWKWARD})
    assert witness("gallery", "awkward.py", "--out", "site", cwd=tmp_path).returncode == 0
    assert witness("run", "awkward.py", "--html", "alone.html", cwd=tmp_path).returncode == 1
    for name in ("alone.html", "site/matrix.html", "site/index.html", "site/witnesses/awkward/index.html"):
        page.goto((tmp_path / name).as_uri())
        assert MARKUP in page.locator("main").text_content()
        assert page.locator("main img, main script").count() == 0
        assert page.evaluate("window.ran") is None
    page.locator("a.chip").click()
    expect(page.get_by_role("status")).to_have_text("1 of 2")


def test_a_report_is_one_file_that_shows_faults_and_warnings_with_no_script(browser, tmp_path):
    step = {"witness": "unregister", "status": "fail", "faults": ["a handler is left"], "warnings": ["it is slow"]}
    runs = [{"blender": "4.5.0", "results": [step]}, {"blender": "5.2.0", "results": []}]
    (tmp_path / "r.json").write_text(json.dumps({"schema": 1, "runs": runs, "notes": ["a note"]}))
    witness("report", "r.json", "--html", "r.html", cwd=tmp_path)
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((tmp_path / "r.html").as_uri())
        in_sight = page.locator("main").inner_text()
        assert [text for text in ("a note", "it is slow", "a handler is left", "not run") if text not in in_sight] == []
        page.get_by_role("button", name="fail: unregister on 4.5.0").click()
        expect(page.get_by_role("dialog")).to_contain_text("a handler is left")
    assert asked == [(tmp_path / "r.html").as_uri()]
