import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from graph_kb import KnowledgeBase
from graph_kb_api.demo import load_sample
from tests.api.support import listening
from tests.explorer.reader import Reader

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
UNUSED_FEATURES = (
    # The address bar's hidden pages, which take a second to load for each window.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
    # This list replaces Playwright's, so it repeats those that use the network or upset a test.
    *("AimEnabled", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "LensOverlay"),
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
)


@pytest.fixture
def reader(kb):
    """The explorer over `kb`, without a browser."""
    with Reader(kb) as client:
        yield client


@pytest.fixture
def demo(kb, reader):
    load_sample(kb)
    return reader


def find_browser(name, variable, *programs):
    path = os.environ.get(variable) or next(filter(None, map(shutil.which, programs)), "")
    if not path:
        reason = f"no {name} on PATH; install it, or name one in {variable}"
        if os.environ.get("GRAPH_KB_REQUIRE_BROWSER") == "1":
            pytest.fail(reason)
        pytest.skip(reason)
    return path


@pytest.fixture(scope="module")
def browser():
    path = find_browser("Chromium", "GRAPH_KB_BROWSER", *BROWSERS)
    # For one module only: while Playwright runs, this thread can start no other event loop.
    with sync_playwright() as playwright:
        unused = f"--disable-features={','.join(UNUSED_FEATURES)}"
        launched = playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic", unused]
        )
        yield launched
        launched.close()


@pytest.fixture
def sample():
    with KnowledgeBase() as kb:
        load_sample(kb)
        yield kb


@pytest.fixture
def site(sample):
    """The address of a real server over the demo's sample."""
    with listening(sample) as address:
        yield f"http://{address}"


@pytest.fixture
def open_page(browser, site):
    """Opens pages. Any console error, or request to another host, fails the test."""
    faults = []

    def refuse(route):
        faults.append(f"a request to {route.request.url}")
        route.abort()

    expect.set_options(timeout=30_000)
    with ExitStack() as stack:

        def open_page(path, expected_status=None, **options):
            def log(message):
                is_expected = f"status of {expected_status}" in message.text
                if message.type == "error" and not is_expected:
                    faults.append(message.text)

            context = stack.enter_context(browser.new_context(base_url=site, **options))
            context.route(lambda url: not url.startswith(f"{site}/"), refuse)
            page = context.new_page()
            page.on("console", log)
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.goto(path)
            return page

        yield open_page
    assert not faults
