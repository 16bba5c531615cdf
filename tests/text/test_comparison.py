import pytest

from graph_kb.text.comparison import denies, states, states_loosely
from graph_kb.text.sentences import sentence_spans

ROSE = "Revenue rose in 2025."


@pytest.mark.parametrize(
    ("passage", "sentence"),
    [
        (ROSE, "revenue  rose\nin 2025"),
        (ROSE, "In 2025, revenue rose."),
        (ROSE, "However, the revenue **rose** in 2025 [1]."),
        (ROSE, "Revenue rose."),
        ("In 2025, revenue rose, but costs did not.", ROSE),
        ("Revenue rose sharply in 2025 (P < 0.05).", ROSE),
        ("Revenue rose by 4% in 2025.", ROSE),
        ("Revenue rose in 2025 to $4 million.", ROSE),
        ("Costs fell, and revenue rose in 2025.", ROSE),
        ("The audit found that revenue rose in 2025.", ROSE),
        ("Reve-\nnue rose in 2025.", ROSE),
        ("It didn’t cost 1,000 euros.", "It did not cost 1000 euros."),
        ("In addition, no costs rose; sales held.", "No costs rose;"),
        ("Acme acquired Beta.", "Beta was acquired by Acme."),
        ("The plant closed on 3 March.", "The plant closed."),
        ("In May 2025, revenue rose by 4%, up from 3%.", "Revenue rose."),
        ("Exercise lowers the risk by 20%.", "Exercise lowers the risk."),
        ("Salt is harmless because it dissolves in water.", "Salt is harmless."),
        ("Sodium chloride (NaCl) is harmless (Table 2).", "Sodium chloride is harmless."),
        ("At trace doses, salt is harmless.", "Salt is harmless at trace doses."),
        ("Salt is harmless at trace doses.", "At trace doses, salt is harmless."),
        ("Salt is harmless (at trace doses).", "Salt is harmless at trace doses."),
        ("Costs fell in Spain, but revenue rose in 2025.", ROSE),
        ("收入在2025年增长。", "收入在2025年增长。"),
    ],
)
def test_a_passage_states_a_sentence(passage, sentence):
    assert states(passage, sentence)
    assert not denies(passage, sentence)


@pytest.mark.parametrize(
    ("passage", "sentence"),
    [
        (ROSE, "Revenue rose in 2024."),
        (ROSE, "Revenue rose sharply in 2025."),
        (ROSE, "Revenue rose in 2025 (by 40%)."),
        (ROSE, "Revenue will rise in 2025."),
        (ROSE, "Revenue rose in 2025 and costs fell."),
        (ROSE, "Revenue fell."),
        ("Revenue rose in 2024 and fell in 2025.", ROSE),
        ("It is false that revenue rose in 2025.", ROSE),
        ("Nobody found that revenue rose in 2025.", ROSE),
        ("The audit failed to show that revenue rose in 2025.", ROSE),
        ("Critics claim that revenue rose in 2025.", ROSE),
        ("If revenue rose in 2025, we were lucky.", ROSE),
        ("We set out to show that revenue rose in 2025.", ROSE),
        ("They found that revenue rose in 2025, but we did not.", ROSE),
        ("The alarm is silent while the door is open.", "The door is open."),
        ("The 95% CI was [1, 2].", "The 95% CI was [3, 4]."),
        ("Myth: revenue rose in 2025.", ROSE),
        ("Revenue rose in 2025?", ROSE),
        ("Revenue rose in 2025, he boasted.", ROSE),
        ("Revenue rose in 2025, which is not true.", ROSE),
        ("Revenue rose in 2025, but only in the forecast.", ROSE),
        ("Revenue (allegedly) rose in 2025.", ROSE),
        ("Domestic revenue rose in 2025.", ROSE),
        ("The gap between costs and revenue rose in 2025.", ROSE),
        ("Revenue did not rise in 2025.", "Revenue did not rise."),
        ("Pain did not fall significantly in May.", "Pain did not fall in May."),
        ("Prices rose by 4 to 6 percent.", "Prices rose by 4."),
        ("The margin was -4%.", "The margin was 4%."),
        ("The dose was 1.5 mg.", "The dose was 15 mg."),
        ("It was significant (P < 0.05).", "It was significant (P > 0.05)."),
        ("Acme acquired Beta.", "Beta acquired Acme."),
        ("Acme acquired Beta.", "Acme was acquired by Beta."),
        ("Acme was sued.", "Acme sued."),
        ("Acme was the leader.", "Acme is the leader."),
        ("Few patients recovered.", "A few patients recovered."),
        ("The drug killed cancer cells.", "The drug killed cancer."),
        ("Drug A works.", "Drug works."),
    ],
)
def test_shared_words_are_not_support(passage, sentence):
    assert not states(passage, sentence)


@pytest.mark.parametrize(
    ("passage", "sentence"),
    [
        ("Salt is harmless at trace doses.", "Salt is harmless."),
        ("Salt was harmless at 5 mg.", "Salt was harmless."),
        ("Salt was harmless from 1 to 5 mg.", "Salt was harmless."),
        ("At trace doses, salt is harmless.", "Salt is harmless."),
        ("At trace doses, salt is harmless, and sugar is safe.", "Sugar is safe."),
        ("Salt is harmless (at 5 mg).", "Salt is harmless."),
        ("Salt is (usually) harmless.", "Salt is harmless."),
        ("Salt is harmless, but not at high doses.", "Salt is harmless."),
        ("Salt is harmless, compared with arsenic.", "Salt is harmless."),
        ("The drug worked in mice.", "The drug worked."),
        ("The drug worked in 2000 mice.", "The drug worked."),
        ("The drug lowered pain by 20% among smokers.", "The drug lowered pain."),
        ("The drug works in adults after surgery.", "The drug works in adults."),
        ("The road is closed in March.", "The road is closed."),
        ("Revenue rose in 2025 in Spain.", ROSE),
    ],
)
def test_a_dropped_qualifier_is_no_support(passage, sentence):
    assert states_loosely(passage, sentence)
    assert not states(passage, sentence)
    assert states(passage, passage)


@pytest.mark.parametrize(
    ("passage", "sentence"),
    [
        (ROSE, "Revenue never rose in 2025."),
        (ROSE, "Revenue didn't rise in 2025."),
        (ROSE, "Revenue fell in 2025."),
        ("No, revenue rose in 2025.", "No revenue rose in 2025."),
        ("Revenue did not rise in 2025.", ROSE),
        ("Costs held, but revenue fell by 3% in 2025.", ROSE),
    ],
)
def test_a_passage_denies_a_sentence(passage, sentence):
    assert denies(passage, sentence)
    assert not states(passage, sentence)


@pytest.mark.parametrize(
    "passage", ["Revenue fell in 2024.", "It is false that revenue fell in 2025.", "Costs fell."]
)
def test_another_matter_is_no_denial(passage):
    assert not denies(passage, ROSE)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Li saw 3.5 mg vs. 4 mg. It held!", ["Dr. Li saw 3.5 mg vs. 4 mg.", "It held!"]),
        ("# Title\n- One\n- Two\n\n1. Three.", ["Title", "One", "Two", "Three."]),
        ("It is false that\nAcme won. So.", ["It is false that\nAcme won.", "So."]),
        ("Results\nIt rose.[1] It fell.", ["Results", "It rose.[1]", "It fell."]),
        ("收入增长。成本下降。", ["收入增长。", "成本下降。"]),
        (
            "J. Li gave vitamin C. Pain fell at 4°C. So.",
            ["J. Li gave vitamin C.", "Pain fell at 4°C.", "So."],
        ),
        (" \n---\n", []),
        (
            "A man — who else? — said so. Why? — Ann",
            ["A man — who else? — said so.", "Why?", "— Ann"],
        ),
    ],
)
def test_sentences(text, sentences):
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@pytest.mark.parametrize(
    "first",
    [
        "It was Dr. Orvane who said so.",
        "Lt. Col. Orvane and the Rev. Tull met Sgt. Ash.",
        "Drs. Orvane and Tull work in the Dept. Of Works.",
        "Kelpco Inc. Chairman Tull left at 9 a.m. Monday.",
        "See Art. 5, of Mar. 9.",
        "He left Kelpco Inc.",
        "She has MS.",
    ],
)
def test_an_abbreviation_ends_no_sentence_unless_it_can(first):
    text = f"{first} The rest follows."
    assert [text[start:end] for start, end in sentence_spans(text)] == [first, "The rest follows."]
