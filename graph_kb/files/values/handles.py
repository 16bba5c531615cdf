"""Digests by which an import finds a source or a document that it has met before.

A record keeps its handle as text that a redaction erases. Formats 1 and 2 used it as the id.
"""

from collections.abc import Iterable

from graph_kb.model.content import stable_id


def email_handle(address: str) -> str:
    return stable_id("source:", "email", address.casefold())


def dataset_author_handle(dataset: str, key: str) -> str:
    """For an author whom a data set knows by a key of its own."""
    return stable_id("source:", "dataset", dataset.casefold(), key)


def identifier_handle(identifier: str) -> str:
    """For an author who is known by an identifier, which is in normal form."""
    return stable_id("source:", "identifier", identifier)


def file_handle(file: str) -> str:
    return stable_id("document:", "file", file)


def doi_handle(doi: str) -> str:
    return stable_id("document:", "doi", doi)


def description_handle(title_key: str, url_key: str, year: str, first_author: Iterable[str]) -> str:
    """`first_author` is the words of that author's name."""
    return stable_id("document:", "title", title_key, url_key, year, *sorted(first_author))
