"""English word lists, written for this project."""


def _listed(text: str) -> list[str]:
    return text.split()


def word_set(text: str) -> frozenset[str]:
    return frozenset(_listed(text))


def _pairs(text: str) -> list[list[str]]:
    return [pair.split("/") for pair in text.split()]


ARTICLES = word_set("a an the")
COPULAS = word_set("am is are was were be been being")
AUXILIARY_TENSES = {
    **dict.fromkeys(word_set("am is are do does"), "present"),
    **dict.fromkeys(word_set("was were did had has have"), "past"),
    **dict.fromkeys(word_set("will shall"), "future"),
}
MODALS = word_set("can could may might must should would")
PREPOSITIONS = word_set(
    "about above across after against among at before below between by during for from in into"
    " of on over per since than through to under until with within without"
)
# What follows one of these is not asserted by the sentence itself.
SUBORDINATORS = word_set(
    "although because if that though unless when whenever where whereas whether which while who"
    " whom whose say says said claim claims claimed think thinks thought believe believes believed"
)
# "Some do" and "some do not" can both hold, and so can "it may" and "it may not".
NONCOMMITTAL = word_set(
    "some someone something sometimes several many few certain often occasionally or either"
    " may might could maybe perhaps possibly"
)
# Two claims that open with one of these need not be about the same thing.
PRONOUNS = word_set("he she it they i you this these those his her its their my")
# "Half did" and "half did not" can both hold.
PORTIONS = word_set("a an another half")
EMPHASIS = word_set("actually really indeed ever any still")

# Enough common verbs to tell "price rises hurt" from "prices rise".
COMMON_VERBS = word_set(
    "affect affects benefit benefits bring brings cause causes drive drives follow follows harm"
    " harms help helps hurt hurts kill kills lead leads make makes matter matters mean means occur"
    " occurs predict predicts prevent prevents signal signals threaten threatens"
)

NUMBER_WORDS = {
    word: str(number)
    for number, word in enumerate(
        _listed(
            "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
            " fifteen sixteen seventeen eighteen nineteen twenty"
        )
    )
}
MONTHS = _listed(
    "january february march april may june july august september october november december"
)
CALENDAR = frozenset(MONTHS) | word_set("monday tuesday wednesday thursday friday saturday sunday")

# Each entry is a verb, then its irregular past forms.
PAST_FORMS = {
    form: verb
    for verb, *forms in _pairs(
        "arise/arose/arisen become/became begin/began/begun bring/brought break/broke/broken"
        " build/built buy/bought catch/caught choose/chose/chosen come/came deal/dealt"
        " draw/drew/drawn drink/drank/drunk drive/drove/driven eat/ate/eaten fall/fell/fallen"
        " feed/fed feel/felt fight/fought find/found fly/flew/flown forbid/forbade/forbidden"
        " freeze/froze/frozen get/got/gotten give/gave/given go/went/gone grow/grew/grown"
        " hear/heard hide/hid/hidden hold/held keep/kept know/knew/known lead/led leave/left"
        " lend/lent lose/lost make/made mean/meant meet/met pay/paid rise/rose/risen run/ran"
        " say/said see/saw/seen seek/sought sell/sold send/sent shake/shook/shaken shoot/shot"
        " show/shown shrink/shrank/shrunk sink/sank/sunk sleep/slept speak/spoke/spoken"
        " spend/spent stand/stood steal/stole/stolen strike/struck take/took/taken teach/taught"
        " tell/told think/thought throw/threw/thrown understand/understood wear/wore/worn win/won"
        " withdraw/withdrew/withdrawn write/wrote/written"
    )
    for form in forms
}

NOT_PAST = word_set("bed bleed breed embed exceed feed need proceed red seed speed succeed")
SAME_IN_THE_PAST = word_set("cost cut hit hurt let put quit read set shed shut split spread")

OPPOSITE_VERBS = _pairs(
    "rise/fall rise/drop rise/decline rise/decrease increase/decrease increase/fall increase/drop"
    " increase/decline increase/reduce increase/lower raise/lower raise/reduce grow/shrink"
    " grow/decline expand/shrink expand/contract improve/worsen improve/deteriorate win/lose"
    " gain/lose pass/fail succeed/fail accept/reject approve/reject confirm/refute allow/forbid"
    " permit/prohibit include/exclude strengthen/weaken accelerate/decelerate lengthen/shorten"
    " widen/narrow cause/prevent support/oppose agree/disagree enable/disable thicken/thin"
    " overestimate/underestimate advance/retreat"
)
# These count only after a form of "be": "doses are high", not "high doses".
OPPOSITE_QUALITIES = _pairs(
    "safe/unsafe safe/dangerous true/false open/closed present/absent legal/illegal valid/invalid"
    " possible/impossible effective/ineffective stable/unstable reliable/unreliable high/low"
    " higher/lower larger/smaller bigger/smaller better/worse faster/slower stronger/weaker"
    " warmer/colder warmer/cooler warming/cooling older/younger longer/shorter more/less"
    " harmful/harmless correct/incorrect accurate/inaccurate consistent/inconsistent alive/dead"
    " available/unavailable complete/incomplete significant/insignificant related/unrelated"
    " likely/unlikely positive/negative guilty/innocent sufficient/insufficient online/offline"
    " reversible/irreversible compatible/incompatible enabled/disabled locked/unlocked"
)


# Titles that are written before a name, and may have a full stop.
SHORT_TITLES = word_set(
    """adm brig capt cllr cmdr col cpl det dr drs fr gen gov hon insp lt maj messrs mlle mme mr mrs
    ms msgr mx pres prof profs pvt rep reps rev sen sens sgt supt"""
)
