"""The fields that a table may have, their usual headers, and what the user said of its columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from graph_kb.errors import check_choice
from graph_kb.files.formats.options import Options
from graph_kb.files.formats.tables.grids import header_key

_STUDY_NAMES = (
    "study name, trial name, cohort name, name of study, name of trial, name of cohort, "
    "study acronym, trial acronym, study label, study or subgroup, study identifier, parent study"
)
# For each role of a table, its fields and their usual headers, the likeliest first.
USUAL_HEADERS: dict[str, dict[str, str]] = {
    "citations": {
        "key": "key, id, row id, evidence id, report id",
        "claim": "claim, claim text, statement, assertion, hypothesis, proposition",
        "claim_id": "",
        "stance": "stance, label, evidence label, attitude, position, verdict, relation, support",
        "quote": "quote, quotation, excerpt, passage, snippet, evidence, evidence text, annotation",
        "text": "text, description, summary, finding, observation",
        "source": "source, author, source name, author name, speaker, said by, who, creator, "
        "original source, primary source, first author, lead author, author year, "
        "author and year, first author year",
        "source_kind": "source kind, source type",
        "document": "document, doc, file, file name, filename, paper, article, reference, pmcid",
        "title": "title, document title, paper title, article title",
        "doi": "doi",
        "url": "url, link, uri, source url",
        "date": "date, observed at, published, published at, publication date, year, "
        "publication year",
        "derived_from": "derived from, based on, parent, copied from",
        "rests_on": "rests on, rest on, resting on, relies on, traced to",
        "context": "context, study group, study grouping, study id, cohort, study, trial, "
        f"trial id, nct id, nct number, {_STUDY_NAMES}",
        "strength": "strength, weight",
        "start": "start, quote start, evidence start, start offset",
        "end": "end, quote end, evidence end, end offset",
        "retracted": "retracted, is retracted, withdrawn",
        "year": "publication year, year, pub year, year published, year of publication",
        "pmid": "pmid, pubmed id, pubmed",
        "pmcid": "pmcid, pmc id, pmc",
        "arxiv": "arxiv, arxiv id",
        "studies": "studies, cohort, study, trial, trial id, nct id, nct number, nct, "
        "trial registration, trial number, registration number, trial registration number, "
        f"study id, {_STUDY_NAMES}",
        "experiment": "experiment, exp, expt, experiment number, experiment no",
        "source_id": "orcid, orcid id, author orcid, author id, scopus author id, author scopus id",
        "kind": "kind, report kind, kind of report, document kind, kind of document",
        "attribute": "",
    },
    "authors": {
        "key": "key, id, report id",
        "source": "source, author, author name, name",
        "source_id": "source id, author id, orcid",
        "source_kind": "source kind, source type",
    },
    "edges": {
        "from": "from, citing, citing id, child",
        "to": "to, cited, cited id, parent",
    },
}
# These columns also stay attributes of a citation, to count by. They help to find no header.
LATER_FIELDS = ("year", "pmid", "pmcid", "arxiv", "studies", "experiment", "source_id", "kind")
SLOT = re.compile(r"\{([^{}]+)\}")
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def loose_key(header: str) -> str:
    """A header without its case, spaces, remark in brackets, or plural s."""
    return header_key(_REMARK.sub("", header[:200])).removesuffix("s")


def field_named(name: str, role: str) -> str:
    name = re.sub(r"[\s-]+", "_", name.strip().lower())
    check_choice(name, USUAL_HEADERS[role], f"a field of a table of {role}")
    return name


@dataclass
class Layout:
    """The fields that a table may have, and what the user said about its columns.

    `columns` gives a field a header, or a pattern such as "{given} {family}", or "" for none.
    """

    role: str = "citations"
    columns: Mapping[str, str] = field(default_factory=dict)
    constants: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.columns = {field_named(f, self.role): c for f, c in self.columns.items()}
        self.constants = {field_named(f, self.role): c for f, c in self.constants.items()}
        self.usual = {
            name: [loose_key(header) for header in headers.split(", ") if header]
            for name, headers in USUAL_HEADERS[self.role].items()
        }
        self.later = LATER_FIELDS if self.role == "citations" else ()
        given = (h for column in self.columns.values() for h in SLOT.findall(column) or [column])
        self._known = {
            *map(loose_key, given),
            *(h for name, usual in self.usual.items() if name not in self.later for h in usual),
        }

    @classmethod
    def of_citations(cls, options: Options) -> "Layout":
        return cls("citations", options.columns, options.constants)

    def score(self, cells: Sequence[str]) -> int:
        """How much a row looks like the header."""
        return len((self._known & set(map(loose_key, cells))) - {""})
