import os

import pytest

from graph_kb import ClaimComparer, InputError, KnowledgeBase
from graph_kb.grounding.entailment import DEFAULT_MODEL, load_model, read_labels
from tests.samples import add, claim, document

ROSE = "Revenue rose in 2025."
needs_models = pytest.mark.skipif(
    os.environ.get("GRAPH_KB_TEST_NLI") != "1", reason="set GRAPH_KB_TEST_NLI=1 to run models"
)


def test_labels_are_read_from_the_model():
    named = {2: "NEUTRAL", 0: "Contradiction", 1: "entailment"}
    assert read_labels("m", named) == ["contradiction", "entailment", "neutral"]
    with pytest.raises(InputError, match="label_0, label_1"):
        read_labels("m", {0: "LABEL_0", 1: "LABEL_1"})


@needs_models
@pytest.mark.parametrize("name", [DEFAULT_MODEL, "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"])
def test_models_with_different_label_orders_agree(name):
    judged = load_model(name).judge(
        [
            (ROSE, "Revenue went up in 2025."),
            (ROSE, "Revenue went down in 2025."),
            (ROSE, "Revenue rose in 2025 because of exports."),
            ("Filler. " * 600 + ROSE, ROSE),
        ]
    )
    assert [each.label for each in judged] == ["entailment", "contradiction", "neutral", "neutral"]
    assert judged[-1].score == 0


@needs_models
def test_a_model_from_a_folder_advises_on_a_paraphrase():
    from huggingface_hub import snapshot_download

    folder = snapshot_download(DEFAULT_MODEL, allow_patterns=["*.json", "*.safetensors"])
    with KnowledgeBase() as kb:
        add(kb, document("d", text=ROSE))
        answer = "Revenue went up in 2025. Revenue went down in 2025."
        traced = kb.trace(answer, model=load_model(folder))
    assert [each.advice.label for each in traced.sentences] == ["entailment", "contradiction"]
    assert {each.advice.model for each in traced.sentences} == {folder}


@needs_models
def test_the_models_find_claims_in_other_words():
    texts = (
        "Masks prevent the spread of flu.",
        "Wearing a face covering does not stop influenza from spreading.",
        "The museum is free to enter.",
        "Admission to the museum costs nothing.",
        "的" * 900,
    )
    with KnowledgeBase() as kb:
        add(kb, [claim(str(number), text) for number, text in enumerate(texts)])
        found = [(s.kind, s.one.id, s.other.id) for s in kb.suggestions(comparer=ClaimComparer())]
    assert found == [("possible_contradiction", "0", "1"), ("near_duplicate", "2", "3")]


@needs_models
def test_a_folder_without_a_model(tmp_path):
    with pytest.raises(InputError, match="cannot be loaded"):
        load_model(tmp_path)
