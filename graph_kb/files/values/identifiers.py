"""DOIs and ORCIDs as the links that records keep."""

import re

_ORCID = re.compile(
    r"(?:(?:https?://)?(?:www\.)?orcid\.org/|orcid:?\s*)?((?:\d{4}-?){3}\d{3}[\dX])/?", re.I
)


def doi_link(doi: str) -> str:
    return "https://doi.org/" + doi.replace("%", "%25").replace("#", "%23").replace("?", "%3F")


def orcid_link(text: str) -> str | None:
    if not (match := _ORCID.fullmatch(text.strip())):
        return None
    digits = match[1].replace("-", "").upper()
    return "https://orcid.org/" + "-".join(digits[at : at + 4] for at in range(0, 16, 4))
