"""A client that reads the explorer's pages and sends its forms."""

from bs4 import BeautifulSoup
from starlette.testclient import TestClient

from graph_kb_api.explorer.security import FORM_KEY_COOKIE
from graph_kb_api.server.app import create_app
from graph_kb_api.shared.settings import Settings
from tests.api.support import OPEN


class Page:
    def __init__(self, response):
        self.response = response
        self.status = response.status_code
        self.soup = BeautifulSoup(response.text, "html.parser")
        self.select = self.soup.select

    def texts(self, selector, between=""):
        return [" ".join(each.get_text(between).split()) for each in self.select(selector)]

    def text(self, selector="main"):
        return self.texts(selector)[0]

    def href(self, selector):
        return self.select(selector)[0]["href"]

    @property
    def nodes(self):
        return {node["data-id"] for node in self.select(".node:not(.is-stack)")}


class Reader(TestClient):
    def __init__(self, kb, **settings):
        super().__init__(create_app(kb, Settings(**OPEN | settings)), base_url="http://127.0.0.1")

    def page(self, path, status=200, **query):
        page = Page(self.get(path, params=query or None))
        assert page.status == status, page.response.text
        return page

    def submit(self, path, files=None, headers=None, **fields):
        if FORM_KEY_COOKIE not in self.cookies:
            self.get("/sign-in")
        data = {"form_key": self.cookies[FORM_KEY_COOKIE], **fields}
        return Page(self.post(path, data=data, files=files, headers=headers))

    def fill(self, page, selector, files=None, **typed):
        """Send a page's form as a browser would, with some fields filled in."""
        form, fields = page.select(selector)[0], {}
        for each in form.select("input[name]:not([type=file]), select[name], textarea[name]"):
            if each.get("type") in ("checkbox", "radio") and not each.has_attr("checked"):
                continue
            if each.name == "select":
                option = each.select_one("[selected]") or each.option
                value = option.get("value", option.text)
            else:
                value = each.get("value", "on" if each.get("type") == "checkbox" else each.text)
            fields.setdefault(each["name"], []).append(value)
        if form.get("method") == "post":
            return Page(self.post(form["action"], data=fields | typed, files=files))
        return Page(self.get(form["action"], params=fields | typed))

    def upload(self, step, files, **fields):
        """A commit is previewed first, as on the page, unless `previewed` is given."""
        if step == "commit" and "previewed" not in fields:
            digests = self.upload("preview", files, **fields).select("[name=previewed]")
            fields["previewed"] = digests[0]["value"] if digests else ""
        return self.submit(
            "/upload", [("files", each) for each in files.items()], step=step, **fields
        )


def sign_in_as(kb, reader, actor):
    reader.submit("/sign-in", token=kb.create_token(actor)[1])
