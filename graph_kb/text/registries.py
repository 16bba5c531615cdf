"""The trial registries, and how their numbers are written.

Verdicts depend on these functions, so a change to what they return is a change of rules.
"""

import re
import unicodedata

_GAP = r"(?: (?:no\.?|number|id))?[ :#/-]{0,3}"

# MEDLINE's data banks for trials, and the WHO's primary registries. Each has the prefix that is
# stored, and a pattern whose one group is the rest.
REGISTRIES = (
    ("ANZCTR", "ACTRN", rf"(?:ACTRN|ANZCTRN?){_GAP}(\d{{14}})p?"),
    ("ChiCTR", "ChiCTR", rf"ChiCTR{_GAP}(\d{{10}})"),
    ("ChiCTR", "ChiCTR-", rf"ChiCTR{_GAP}([A-Z]{{2,5}}-\d{{8}})"),
    ("ClinicalTrials.gov", "NCT", rf"NCT{_GAP}(\d{{8}})"),
    ("CRiS", "KCT", rf"KCT{_GAP}(\d{{7}})"),
    ("CTRI", "CTRI/", rf"CTRI{_GAP}(\d{{4}}/\d{{2,3}}/\d{{6}})"),
    ("DRKS", "DRKS", rf"DRKS{_GAP}(\d{{8}})"),
    # Known by their shape. CTIS adds two digits, which number the resubmissions of one trial.
    ("EudraCT and CTIS", "EudraCT ", r"(?:EUCTR?|EudraCT|CTIS)?(20\d\d-\d{6}-\d\d)(?:-\d\d)?"),
    ("IRCT", "IRCT", rf"IRCT{_GAP}(\d{{8,16}}N\d{{1,3}})"),
    ("ISRCTN", "ISRCTN", rf"ISRCTN{_GAP}(\d{{8}})"),
    ("ITMCTR", "ITMCTR", rf"ITMCTR{_GAP}(\d{{10}})"),
    ("JapicCTI", "JapicCTI-", rf"Japic[ -]?CTI{_GAP}(\d{{6}})"),
    ("JMACCT", "JMA-IIA", rf"JMA-?IIA{_GAP}(\d{{5}})"),
    ("jRCT", "jRCT", rf"jRCT{_GAP}([a-z]?\d{{9,10}})"),
    ("LBCTR", "LBCTR", rf"LBCTR{_GAP}(\d{{10}})"),
    ("NTR", "NTR", rf"NTR{_GAP}(\d{{3,4}})"),
    # Not a postcode, NL6200 MD, nor an ethics committee's file, NL1234.078.10.
    ("NTR", "NL", r"(?-i:NL)(\d{4})(?!\.\d| (?-i:[A-Z]{2})\b)"),
    ("OMON", "NL-OMON", rf"(?:NL-)?OMON{_GAP}(\d{{5}})"),
    ("PACTR", "PACTR", rf"PACTR{_GAP}(\d{{15,16}})"),
    ("ReBEC", "RBR-", rf"RBR{_GAP}([0-9][0-9a-z]{{5,7}})"),
    ("REPEC", "PER-", r"(?:(?-i:PER)-|REPEC/)(\d{3}-\d\d)"),
    ("RPCEC", "RPCEC", rf"RPCEC{_GAP}(\d{{8}})"),
    ("SLCTR", "SLCTR/", rf"SLCTR{_GAP}(\d{{4}}/\d{{3}})"),
    ("TCTR", "TCTR", rf"TCTR{_GAP}(\d{{11}})"),
    ("UMIN", "UMIN", rf"(?:UMIN(?:[ -]?CTR)?|JPRN){_GAP}(C?\d{{9}})"),
    ("Universal Trial Number", "U1111-", r"U1111-(\d{4}-\d{4})"),
)
_ANY_NUMBER = re.compile(
    rf"(?<![^\W_])(?:{'|'.join(pattern for _, _, pattern in REGISTRIES)})(?![^\W_])", re.I
)
# Every number has such figures, or else such a label. Most abstracts have neither, and these
# patterns tell that far sooner.
_LONG_FIGURE = re.compile(r"\d\d\d(?:\d\d|[-/]\d)")
_SHORT_LABEL = re.compile(r"ntr(?![a-z])|nl\d|rbr")
_DASH = re.compile("[‐-―−]")


def _plain(text: str) -> str:
    return text if text.isascii() else _DASH.sub("-", unicodedata.normalize("NFKC", text))


def trial_numbers(text: str) -> list[str]:
    """The trial registrations that a text names, each once and in one spelling: `NCT01234567`."""
    if not (_LONG_FIGURE.search(text := _plain(text)) or _SHORT_LABEL.search(text.lower())):
        return []
    matches = _ANY_NUMBER.finditer(text)
    found = (
        REGISTRIES[m.lastindex - 1][1] + m[m.lastindex].upper() for m in matches if m.lastindex
    )
    return list(dict.fromkeys(found))


def without_trial_numbers(text: str) -> str:
    return _ANY_NUMBER.sub("", _plain(text))
