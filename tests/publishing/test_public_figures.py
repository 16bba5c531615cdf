"""The manual's pictures are what the tutorial's data draws today. To draw them again:

GRAPH_KB_REDRAW=1 uv run pytest tests/publishing/test_public_figures.py
"""

import os

from tests.files.test_public_data import DOCS
from tests.files.test_public_data import salt as salt

CREDIT = (
    "Data (CC BY): stances by Trinquart, Johns and Galea 2016; inclusions and authors by Fu, "
    "Hsiao and Joshi."
)


def test_the_manuals_pictures_are_current(local_kb, salt):
    local_kb.import_files(salt)
    for kind in ("evidence-map", "timeline"):
        figure = local_kb.figure("claim:salt", kind, note=CREDIT)
        file = DOCS / "images" / f"salt-{kind}.svg"
        if os.environ.get("GRAPH_KB_REDRAW"):
            figure.save(file, force=True)
        assert figure.svg in file.read_text(encoding="utf-8"), __doc__
    assert "From 2012, the side for has more lines." in figure.description
