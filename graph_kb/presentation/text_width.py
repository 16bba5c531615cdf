"""How wide text is, without a font to ask: the wider of DejaVu Sans and Arial, rounded up."""

import unicodedata
from functools import lru_cache

_BY_WIDTH = {
    0.28: "'ijl",
    0.32: " ,.I‘’·",
    0.36: "/:;\\f|",
    0.40: "()-[]t",
    0.44: "!r",
    0.52: '"*J`“”',
    0.56: "?L_csz–",
    0.60: "kvxy",
    0.64: "$0123456789FTabdeghnopqu{}",
    0.68: "EKPSY",
    0.72: "ABVXZ",
    0.76: "CHNRU",
    0.80: "&DGOQ",
    0.88: "#+<=>^w~≥M",
    1.04: "%Wm…@",
}
_EMS = {character: ems for ems, characters in _BY_WIDTH.items() for character in characters}
_BOLD = 1.17


def width_of(text: str, size: float, *, bold: bool = False) -> float:
    return sum(map(_ems, text)) * size * (_BOLD if bold else 1)


def characters_fitting(text: str, room: float, size: float, bold: bool) -> int:
    for count, character in enumerate(text):
        room -= width_of(character, size, bold=bold)
        if room < 0:
            return count
    return len(text)


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    if known := _EMS.get(character) or _EMS.get(unicodedata.normalize("NFD", character)[0]):
        return known
    if unicodedata.combining(character):
        return 0
    if character.islower():
        return 0.9
    return 1.1 if character.isalpha() else 1.35
