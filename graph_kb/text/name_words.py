"""The words that stand in and around names, written for this project.

Verdicts depend on these lists, so changing them changes the rules. Unless a list says otherwise,
its words are in lower case.
"""

from graph_kb.text.lexicon import word_set


def _phrases(text: str) -> frozenset[str]:
    return frozenset(text.split(", "))


def _in_order(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# What any cell holds in place of a value.
NO_VALUE = _phrases(
    "na, n a, nan, null, none, nil, unknown, anon, anonymous, tbd, tba, et al, others, various, "
    "not available, not applicable, no author, n d, not known, unspecified, unnamed, unattributed, "
    "no source, unknown author, unknown source, missing, unclear, not named, no name, "
    "not registered, unregistered, no data"
)
# "[No author name available]" has a word of absence, and otherwise only words about authorship.
ABSENT = word_set(
    "none unknown anonymous anon unnamed unspecified unlisted unavailable unattributed undisclosed"
    " unidentified unreported unstated unsigned uncredited undefined unclear uncertain withheld"
    " redacted blinded anonymised anonymized various multiple several others colleagues coworkers"
    " coauthors anonym anonyme anonymus anonimo anonima anoniem anonim unbekannt unbekannter"
    " inconnu desconocido desconhecido sconosciuto onbekend okand ukendt ukjent varios"
    " аноним неизвестен неизвестныи"
)
# These say so only beside such a word, since No and Sin are family names.
NEGATIONS = word_set("no not non missing without kein keine ohne sans sin sem senza geen без")
AUTHORSHIP = word_set(
    "author authors authorship name names source sources data information info details record"
    " available listed given found identified indicated provided reported known stated specified"
    " mentioned named applicable recorded disclosed clear entered supplied credited"
    " autor autores autoren autore auteur auteurs verfasser angabe angaben автор автора"
    " in the abstract paper article text"
)
NO_AUTHOR = _phrases(
    "n/s, n/k, n/i, n.n., n. n., s.n., [s.n.], o.v., o. v., o.a., k.a., vv.aa., aa.vv., (:unav), "
    "(:unkn), (:unas), [object object], 佚名, 匿名, 不详, 不詳, 不明, 未知, 无, 無, 作者不详, "
    "著者不明, 미상, 익명, 저자 미상, 작자 미상, tbc, "
    "character(0), list(), 等, 等人, ほか, 외"
)
# Placeholders that are also people's names.
ALSO_NAMES = word_set("na nan nil null anon missing")

# A part in making a work. Alone, or after a name, it names nobody.
ROLES = word_set(
    "author authors coauthor editor editors eds hrsg hg herausgeber translator translators"
    " compiler compilers illustrator"
    " verfasser verfasserin herausgeberin"
)
# These are roles only in brackets or after a whole name: Ed is a name, and a nurse may be a source.
SHORT_ROLES = word_set("ed dr med comp trans transl tr dir coord org red")
JOBS = word_set(
    "professor prof lecturer researcher investigator scientist director chair chairman chairwoman"
    " president ceo founder spokesperson spokesman spokeswoman reporter correspondent journalist"
    " contributor reviewer supervisor профессор доцент академик"
)
ROLE_QUALIFIERS = word_set(
    "the corresponding first last lead senior co joint guest series volume managing associate"
    " assistant deputy executive principal chief in vice emeritus"
    " health science medical political business economics environment technology education foreign"
)

# As they are written, without their full stops.
DEGREES = word_set(
    "PhD Phd phd DPhil MPhil MSc Msc BSc Bsc DSc ScD ScM DrPH EdD PsyD PharmD DrMed MBChB MBBCh"
    " MEd MEng BEng MRes MMed MMSc MHSc MPharm BPharm RPh Esq MD DO MA BA MS BS RN RD PT JD MPH"
    " MBA MBBS MSN BSN DNP APRN CRNA DDS DMD DVM DPT MSW LCSW MHS MSPH MSCE MLIS LLM LLB"
    " FRCP FRCPC FRCPath FRCPsych FRCS FRCSC FRCA FRCOG FRACP MRCP MRCS MRCGP MRCPsych"
    " FACP FACS FACC FAHA FAAN FAAP FESC FCCP FMedSci Hons hons BCPS BCOP BCACP BCCCP FCCM FASHP"
    " FNP AGNP PMHNP CPNP CCRN CDCES IBCLC дмн кмн дбн кбн дтн ктн дэн кэн"
)
# Those of two letters that follow a whole name more often as a degree than as initials.
USUAL_DEGREES = word_set("MD RN")
ALSO_FAMILY_NAMES = word_set("MA DO BA")
GENERATIONS = word_set("Jr Sr JR SR II III IV 2nd 3rd 4th")
COMPANY_FORMS = word_set("Inc Ltd LLC")
PARTICLES = word_set(
    "af al bin da das de del della den der di do dos du el la le ten ter van vande von zu"
)

# A name with one of these is that of the team behind a study.
TEAMS = word_set(
    "group grp groups team investigators collaborators collaboration collaborative collaborat"
    " trialists consortium committee"
)
# What else two spellings of one team's name may differ by.
AROUND_A_TEAM = word_set(
    "the of for and study trial research res working writing steering project members"
)
BODIES = TEAMS | word_set(
    "academy administration agency association bureau center centers centre centres college"
    " commission council department foundation inc institute institutes ltd ministry office"
    " organisation organization society university"
)
# As Web of Science shortens the names of bodies.
SHORTENED = dict(
    pair.split("/")
    for pair in word_set(
        "univ/university inst/institute natl/national int/international ctr/center centre/center"
        " assoc/association soc/society comm/committee dept/department fdn/foundation"
        " hlth/health dis/disease canc/cancer amer/american"
    )
)

# A name that has none of these words is read as it is written. Add any new list of words to it.
RESERVED = frozenset(
    word
    for each in (
        *(NO_VALUE, ABSENT, NEGATIONS, AUTHORSHIP, NO_AUTHOR, ROLES, SHORT_ROLES, JOBS),
        *(ROLE_QUALIFIERS, DEGREES, GENERATIONS, COMPANY_FORMS, BODIES),
        # Those in the patterns that clean and divide names.
        word_set("and by written for behalf nr"),
    )
    for phrase in each
    for word in phrase.lower().split()
)

# Common Chinese and Korean family names, which are written first.
FAMILY_CHARACTERS = frozenset(
    "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧"
    "曹彭曾肖萧蕭田董袁潘于蒋蔣蔡余杜叶葉程苏蘇魏吕呂丁任沈姚卢盧姜崔钟鍾谭譚陆陸汪范金石廖贾夏"
    "韦付傅方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严戴莫孔向汤"
    "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남노하곽성차주우구"
)
# The most common come first.
FAMILY_FIRST = _in_order(
    "wang li zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo he lin gao luo zheng liang"
    " xie song tang han feng deng cao peng zeng xiao tian dong yuan pan yu jiang cai du ye cheng su"
    " wei lu ding ren shen yao cui zhong tan fan jin yan kim lee park choi jung jeong kang cho yoon"
    " jang lim oh seo shin kwon hwang ahn"
)
