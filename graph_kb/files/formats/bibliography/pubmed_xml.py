"""PubMed's XML, as its E-utilities and its yearly files give it."""

from graph_kb.files.formats.bibliography.entries import page_range, pubmed_ids, read_entry
from graph_kb.files.formats.bibliography.publisher_flags import pubmed_link
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.xml_tree import Element, opening_tags, parse, text, texts
from graph_kb.files.values.identifiers import orcid_link
from graph_kb.files.values.names import Author, organization, person
from graph_kb.model.dates import lenient_date

_ENTRIES = ("PubmedArticle", "PubmedBookArticle")


def recognizes(file: File) -> bool:
    return bool({"PubmedArticleSet", *_ENTRIES}.intersection(opening_tags(file)[:2]))


def read(file: File) -> FileContents:
    contents = FileContents()
    entries = [element for element in parse(file).iter() if element.tag in _ENTRIES]
    if not entries:
        raise file.unreadable("has no <PubmedArticle>; check the file, or use --as.")
    for number, entry in enumerate(entries, 1):
        contents.extend(_entry(f"{file.name}, item {number}", entry))
    return contents


def _entry(place: str, entry: Element) -> FileContents:
    def own_id(type: str) -> str:
        # Each of its references has such a list too, deeper down.
        return text(entry, f"*/ArticleIdList/ArticleId[@IdType='{type}']")

    date = lenient_date(*texts(entry, ".//PubDate/*"))
    doi = own_id("doi") or text(entry, ".//ELocationID[@EIdType='doi']")
    lists = {True: list[Element](), False: list[Element]()}
    for each in entry.iterfind(".//AuthorList"):
        lists[each.get("Type") == "editors"] += each.iterfind("Author")
    return read_entry(
        place,
        title=text(entry, ".//ArticleTitle", ".//VernacularTitle", ".//BookTitle"),
        doi=doi,
        urls=[],
        authors=map(_author, lists[False]),
        editors=map(_author, lists[True]),
        date=date,
        identifiers=pubmed_ids(text(entry, "*/PMID"), own_id("pmc")),
        has_exact_types=True,
        types=texts(entry, ".//PublicationType"),
        abstract=" ".join(texts(entry, ".//AbstractText")),
        registrations=[
            f"{text(bank, 'DataBankName')}/{number}"
            for bank in entry.iterfind(".//DataBank")
            for number in texts(bank, ".//AccessionNumber")
        ],
        references=[cited for each in entry.iterfind(".//Reference") for cited in _cited(each)],
        journal=text(entry, ".//Journal/Title", ".//MedlineTA"),
        volume=text(entry, ".//JournalIssue/Volume"),
        issue=text(entry, ".//JournalIssue/Issue"),
        pages=text(entry, ".//MedlinePgn")
        or page_range(text(entry, ".//StartPage"), text(entry, ".//EndPage")),
        marks=[
            mark
            for link in entry.iterfind(".//CommentsCorrections")
            for mark in pubmed_link(
                link.get("RefType", ""), text(link, "RefSource"), text(link, "PMID"), date, doi
            )
        ],
    )


def _author(author: Element) -> Author | None:
    # PubMed keeps a name that an erratum has corrected, and marks it so.
    if author.get("ValidYN") == "N":
        return None
    if group := text(author, "CollectiveName"):
        return organization(group)
    return person(
        text(author, "LastName"),
        text(author, "ForeName", "Initials"),
        text(author, "Suffix"),
        [orcid_link(text(author, "Identifier[@Source='ORCID']")) or ""],
    )


def _cited(reference: Element) -> list[str]:
    pmid, pmcid, doi = (
        text(reference, f".//ArticleId[@IdType='{type}']") for type in ("pubmed", "pmc", "doi")
    )
    return [*pubmed_ids(pmid, pmcid), doi or text(reference, "Citation")]
