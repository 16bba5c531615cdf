"""DOIs and ORCIDs as the links that records keep."""

from graph_kb.text.identifiers import normal_identifier


def doi_link(doi: str) -> str:
    return "https://doi.org/" + doi.replace("%", "%25").replace("#", "%23").replace("?", "%3F")


def orcid_link(text: str) -> str | None:
    # Nearly every name is asked about, and none has so many figures.
    found = normal_identifier(text) if sum(map(str.isdecimal, text)) >= 15 else None
    scheme, _, orcid = (found or "").partition(":")
    return f"https://orcid.org/{orcid.upper()}" if scheme == "orcid" else None
