import json
import os
import re
import shutil
import subprocess
from base64 import b64decode
from html import unescape
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

import plumbfit

MARKUP = "<script>alert(1)</script>"
NAMES = {"size": MARKUP, "age": '"><img src=x> {{ 7*7 }} $\\oops$ 価格 \x1b', "floors": "w" * 300}
WIDTHS = (360, 1280)

# Each page goes in a frame of each width, since a headless window cannot be as narrow as a phone.
MEASURE = """<body onload="document.body.textContent = JSON.stringify([...document.querySelectorAll('iframe')]
.map(frame => frame.contentDocument).map(page => {
  page.querySelectorAll('details').forEach(each => each.open = true);
  return {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    images: [...page.images].map(image => image.naturalWidth && image.clientWidth),
    scripts: page.scripts.length,
    text: page.body.innerText,
  };
}))">"""


def report(folder, run, data, target, **options):
    run(data, target, report=folder / "report.html", **options)
    return (folder / "report.html").read_text(encoding="utf-8")


def headings(page):
    return re.findall("<h2>(.*?)</h2>", page)


def images(page):
    return [b64decode(image) for image in re.findall('src="data:image/svg\\+xml;base64,([^"]*)"', page)]


@pytest.fixture(scope="module")
def pages(example, tmp_path_factory):
    folder, odd = tmp_path_factory.mktemp("pages"), example.rename(NAMES | {"price": "</title><i>"})
    wide = pl.DataFrame(np.random.default_rng(0).normal(size=(400, 301)))
    bands = example.with_columns(
        price=pl.Series([MARKUP, "_b", "$c$"])[np.digitize(example["price"], [340, 430])]
    )
    return {
        "fit": report(folder, plumbfit.fit, odd, "</title><i>", penalty="ridge", cross_check=True),
        "diagnosis": report(folder, plumbfit.diagnose, odd, "</title><i>"),
        "classes": report(folder, plumbfit.fit, bands, "price", alpha=0.1),
        "wide": report(folder, plumbfit.fit, wide, "column_300"),
    }


def test_a_page_is_small_and_needs_nothing_else(pages):
    for page in pages.values():
        assert len(page) < 600_000
        assert all(link.startswith("data:") for link in re.findall('(?:src|href)="([^"]*)', page))


def test_users_text_stays_text(pages):
    for name in ("fit", "diagnosis", "classes"):
        page = pages[name]
        assert not re.search("<script|<img src=x|<i>|\x1b", page)
        assert MARKUP in unescape(page)
        drawn = [ElementTree.fromstring(image) for image in images(page)]
        assert any(MARKUP in "".join(image.itertext()) for image in drawn)


def test_a_diverged_fit_leads_with_that_and_claims_nothing(example, tmp_path):
    with pytest.warns(plumbfit.NotVerifiedWarning):
        page = report(tmp_path, plumbfit.fit, example, "price", learning_rate=1)
    assert page.index("Not verified") < page.index("Gradient descent diverged")
    assert headings(page) == ["Findings", "Gradient descent", "What scaling does"]


def test_many_rows_make_no_larger_a_page(tmp_path):
    data = pl.DataFrame(np.random.default_rng(0).normal(size=(200_000, 3)))
    page = report(tmp_path, plumbfit.fit, data, "column_2")
    assert len(page) < 1_000_000
    assert "a random 3,000 of the 200,000 rows" in page


@pytest.mark.parametrize("run", [plumbfit.fit, plumbfit.diagnose])
@pytest.mark.parametrize(
    "data",
    [
        {"x": [1, 1, 1, 1], "y": [1, 2, 4, 3]},
        {"x": [1, 2, 3, 5], "y": [2, 4, 6, 10]},
        {"x": [1, 2, 3, 5], "y": [2e200, 5e200, 6e200, 9e200]},
    ],
    ids=["constant", "perfect", "huge"],
)
def test_degenerate_tables_still_get_a_page(run, data, tmp_path):
    page = re.sub('src="[^"]*"|<details class="small">.*', "", report(tmp_path, run, data, "y"))
    assert not re.search(r"\b(nan|inf)\b", page)


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_in_a_browser_every_plot_shows_and_nothing_overflows(pages, tmp_path):
    cases = [(name, width) for name in pages for width in WIDTHS]
    for name, page in pages.items():
        (tmp_path / f"{name}.html").write_text(page, encoding="utf-8")
    frames = "".join(f'<iframe src="{name}.html" width="{width}"></iframe>' for name, width in cases)
    (tmp_path / "frames.html").write_text(MEASURE + frames)
    for (name, width), seen in zip(cases, in_chromium(tmp_path / "frames.html"), strict=True):
        assert (seen["overflow"], seen["scripts"]) == (0, 0), (name, width)
        assert len(seen["images"]) == len(images(pages[name])) > 0
        assert all(300 < each <= width for each in seen["images"]), (name, width)
        assert (MARKUP if name != "wide" else "column_299") in seen["text"]


def in_chromium(page):
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync")
    flags = ["--headless", "--no-first-run", "--allow-file-access-from-files", "--dump-dom"]
    flags += [f"--disable-{feature}" for feature in quiet]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium refuses to start as root otherwise.
    command = ["chromium", *flags, f"--user-data-dir={page.parent / 'profile'}", page.as_uri()]
    dump = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
    return json.loads(unescape(dump[dump.index("[{") : dump.rindex("}]") + 2]))
