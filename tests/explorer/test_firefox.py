"""The explorer's main flow in a real Firefox, which Mozilla's Marionette drives."""

import socket
import sys

import pytest

from tests.explorer.conftest import find_browser

# Invented.
ARTICLES = {
    "Courier": "Otters have returned to the Lode river after forty years, wardens say.",
    "Gazette": "Anglers are uneasy now that otters have returned to the Lode river.",
}
PAGE = """<title>{0}</title><meta name="author" content="{0}"><article><p>{1}</p></article>
<script type="application/ld+json">{{"@type": "NewsArticle"}}</script>"""
# WebDriver's code for the key.
ENTER = "\ue007"
SHOWN = """return document.readyState === "complete" && !document.querySelector("[aria-busy]") &&
  [...document.querySelectorAll(arguments[0])].find((each) =>
    each.checkVisibility() && each.textContent.includes(arguments[1]))"""


class Window:
    def __init__(self, driver, wait):
        self.driver, self._wait = driver, wait

    def shown(self, selector, text=""):
        """Wait for an element with this text, on a page that has loaded and is not saving."""
        return self._wait(self.driver, timeout=60).until(
            lambda driver: driver.execute_script(SHOWN, [selector, text]),
            message=f"no {selector} says {text!r}",
        )

    def press(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()


@pytest.fixture
def firefox(tmp_path, monkeypatch):
    from marionette_driver import Wait
    from marionette_driver.marionette import Marionette

    path = find_browser("Firefox", "GRAPH_KB_FIREFOX", "firefox-esr", "firefox")
    # Without this, a released Firefox ignores the profile's setting that turns remote settings off.
    monkeypatch.setenv("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1")
    # Marionette's profile turns off updates and telemetry. Whatever else Firefox would fetch from
    # beyond loopback goes to a proxy that refuses it: a port that is bound, but does not listen.
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        offline = {
            "network.proxy.type": 1,
            "network.proxy.socks": "127.0.0.1",
            "network.proxy.socks_port": refusing.getsockname()[1],
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
        }
        options = {"headless": True, "prefs": offline, "workspace": str(tmp_path), "gecko_log": "-"}
        driver = Marionette(app="fxdesktop", bin=path, port=0, **options)
        try:
            driver.start_session()
            yield Window(driver, Wait)
        finally:
            driver.cleanup()


@pytest.fixture
def sample(local_kb):
    return local_kb


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Marionette is installed only on Linux")
# Marionette leaves a socket open when it asks whether Firefox has started.
@pytest.mark.filterwarnings("ignore::ResourceWarning:marionette_driver")
def test_upload_cite_trace_and_undo(site, firefox, sample, tmp_path):
    firefox.driver.navigate(f"{site}/upload")
    for name, text in ARTICLES.items():
        (tmp_path / f"{name}.html").write_text(PAGE.format(name, text))
    chooser = firefox.driver.find_element("css selector", "[type=file]")
    chooser.send_keys("\n".join(map(str, tmp_path.glob("*.html"))))
    firefox.shown("button", "Import").click()
    firefox.shown(".notice.good", "Imported")

    firefox.shown("a", "Library").click()
    firefox.shown("a", "Write a claim").click()
    firefox.shown("main [name=text]").send_keys("Otters have returned to the Lode river.", ENTER)
    firefox.shown(".proposal.current")
    for reports in ("1 report", "2 reports"):
        firefox.press("f")
        firefox.shown("#count", reports)
    firefox.shown("a", "Open the claim").click()
    (cited,) = sample.claims()
    firefox.shown(".sentence", cited.summary)
    assert cited.summary.startswith("2 reports, 1 to 2 independent lines")

    firefox.shown("a", "Trace the reports").click()
    firefox.shown("button", "Tick or untick all").click()
    firefox.press(f"nLode Wardens{ENTER}")
    firefox.shown("#decided", "2 reports traced to Lode Wardens")
    assert sample.claim(cited.id).summary == "2 reports, 1 independent line for; none against"
    firefox.shown("#decided button", "Undo").click()
    firefox.shown("#decided", "Undone")
    assert sample.claim(cited.id).summary == cited.summary
