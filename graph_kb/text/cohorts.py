"""Well-known cohorts and surveys, on each of which many unrelated teams publish.

Verdicts depend on this table, so a change to it is a change of rules.
"""

import re
from collections import defaultdict
from functools import lru_cache

# Each one's names. A name in capitals is matched in that case, and any other in any case.
# An abbreviation that is also a word, or that several studies have, is left out.
_COHORTS = """
45 and Up Study
Agricultural Health Study
All of Us Research Program
Adolescent Brain Cognitive Development; ABCD Study
Alzheimer's Disease Neuroimaging Initiative; ADNI
Atherosclerosis Risk in Communities; ARIC
Avon Longitudinal Study of Parents and Children; ALSPAC
Baltimore Longitudinal Study of Aging
Behavioral Risk Factor Surveillance System; BRFSS
Biobank Japan
Bogalusa Heart Study
Born in Bradford
Canadian Longitudinal Study on Aging
Cancer Prevention Study II; CPS-II
Cardiovascular Health Study
China Health and Nutrition Survey; CHNS
China Health and Retirement Longitudinal Study; CHARLS
China Kadoorie Biobank
Chinese Longitudinal Healthy Longevity Survey; CLHLS
Clinical Practice Research Datalink; CPRD
Copenhagen City Heart Study
Copenhagen General Population Study
Coronary Artery Risk Development in Young Adults; CARDIA
Danish National Birth Cohort
Dunedin Multidisciplinary Health and Development Study; Dunedin Study
ELSA-Brasil; Brazilian Longitudinal Study of Adult Health
English Longitudinal Study of Ageing; English Longitudinal Study of Aging
European Prospective Investigation into Cancer; EPIC study; EPIC cohort; EPIC-Norfolk; EPIC-Oxford
European Social Survey
FinnGen
Framingham Heart Study; Framingham Offspring; Framingham Study
General Social Survey
Generation R
Generation Scotland
German Socio-Economic Panel; SOEP
Health and Retirement Study
Health Professionals Follow-up Study; HPFS
Human Connectome Project
Jackson Heart Study
Japan Collaborative Cohort; JACC Study
Japan Public Health Center; JPHC
Korea National Health and Nutrition Examination Survey; KNHANES
Lifelines Cohort
Lothian Birth Cohort
Malmö Diet and Cancer
Millennium Cohort Study
Million Veteran Program
Million Women Study
MIMIC-III; MIMIC-IV; Medical Information Mart for Intensive Care
Multi-Ethnic Study of Atherosclerosis; MESA
National Health and Nutrition Examination Survey; NHANES
National Longitudinal Study of Adolescent; Add Health
National Longitudinal Survey of Youth; NLSY
NIH-AARP
Norwegian Mother and Child Cohort; Norwegian Mother, Father and Child Cohort
Nurses' Health Study
NutriNet-Santé
Panel Study of Income Dynamics; PSID
Physicians' Health Study
PREDIMED
Prospective Urban Rural Epidemiology; PURE study
Reasons for Geographic and Racial Differences in Stroke
Rotterdam Study
Surveillance, Epidemiology, and End Results; SEER
Survey of Health, Ageing and Retirement in Europe
The Cancer Genome Atlas; TCGA
Tromsø Study
Trøndelag Health Study; HUNT Study
UK Biobank
UK Household Longitudinal Study
Whitehall II
Women's Health Initiative
World Values Survey
"""
_LONGEST = 1_000
_NUMERAL = re.compile(r"[ -](I{1,3}|IV)\b")


def _pattern(name: str) -> str:
    words = r"\W{1,3}".join(re.findall(r"\w+", name))
    return words if name.isupper() else f"(?i:{words})"


_NAMES = [line.split("; ") for line in _COHORTS.strip().splitlines()]
_ANY = rf"\b(?:{'|'.join('(' + '|'.join(map(_pattern, names)) + ')' for names in _NAMES)})\b"
# Each name's longest word. Few titles have one, and the pattern is slow.
_TELLING = {max(re.findall(r"\w+", name.lower()), key=len) for names in _NAMES for name in names}


@lru_cache(maxsize=100_000)
def cohorts_in(text: str) -> tuple[str, ...]:
    """The well-known cohorts in a title or a name: each one's first name, and any numeral."""
    if text.isascii() and _TELLING.isdisjoint(re.findall(r"\w+", text[:_LONGEST].lower())):
        return ()
    numerals: dict[str, set[str]] = defaultdict(set)
    for found in re.finditer(_ANY, text[:_LONGEST]):
        numeral = _NUMERAL.match(text, found.end())
        numerals[_NAMES[(found.lastindex or 1) - 1][0]].update(numeral.groups() if numeral else ())
    named = (f"{name} {each}" for name, own in numerals.items() for each in sorted(own) or [""])
    return tuple(map(str.strip, named))
