import pytest

from tests.samples import add, cite, claim, document, evidence, sources


@pytest.fixture
def reported(kb):
    """A claim, a quote for it and a story made from the quote."""
    add(
        kb,
        sources("ann"),
        document("report", "ann", text="Welcome. Revenue rose in 2025."),
        evidence("q", document="report", quote="Revenue rose in 2025."),
        evidence("story", parents="q"),
        claim("c", "Revenue is growing."),
        cite("q story"),
    )
    return kb
