"""Terms link to their meanings, which are those of the manual."""

import re
from pathlib import Path

from graph_kb_api.explorer.glossary import terms
from graph_kb_api.explorer.rendering import templates


def test_the_page_has_every_row_of_the_manuals_glossary_as_plain_text(reader):
    manual = (Path(__file__).parents[2] / "docs/glossary.md").read_text("utf-8")
    rows = [line.split("|")[1].strip() for line in manual.splitlines() if line.startswith("| ")]
    page = reader.page("/glossary")
    assert page.texts("dt") == [row for row in rows if row != "term"]
    assert page.text("#study dd").endswith("one team's separate trials are several.")
    assert not re.search(r"[`*\[]|\.md", page.text())


def test_every_term_that_a_template_links_has_a_meaning():
    environment = templates()
    for name in environment.list_templates():
        source = environment.loader.get_source(environment, name)[0]
        assert set(re.findall(r"""\bterm\(["']([^"']+)""", source)) <= terms().keys(), name
