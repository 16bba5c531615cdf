"""The quick measures of benchmarks/origins.py, held to the bounds in docs/measurements.md."""

import pytest

from benchmarks import origins


@pytest.mark.slow
def test_names_give_nearly_the_count_that_scopus_ids_give(shared_data):
    figures = origins.authors(shared_data)
    assert 282 <= figures["by name"][0] <= 289
    # One more paper is marked as retracted in its title.
    assert figures["by Scopus id"] == (285, 286)


@pytest.mark.slow
def test_two_databases_give_nearly_one_count(shared_data):
    figures = origins.databases(shared_data)
    counts = [figures["Dimensions"], figures["Web of Science"], *figures["mixed"]]
    assert max(counts) <= 1.03 * min(counts)


@pytest.mark.slow
def test_copies_of_news_articles_count_once_and_others_stay_independent(shared_data):
    figures = origins.news(shared_data)
    assert figures["pairs that share 30% or more"] > 50
    assert figures["of those, counted together"] == figures["of those, joined"] == []


def test_initials_give_a_range_that_holds_that_of_full_names(shared_data):
    figures = origins.teams(shared_data)
    assert (
        figures["initials"][0] <= figures["full"][0] <= figures["full"][1] <= figures["initials"][1]
    )


def test_the_range_of_an_untraced_story_meets_the_truth(shared_data):
    figures = origins.stories(shared_data)
    assert figures["stories"] == 15
    assert figures["ranges that miss the truth"] == figures["false stories corroborated"] == []


@pytest.mark.slow
def test_no_rumour_is_corroborated_by_posts_alone(shared_data):
    figures = origins.rumours(shared_data)
    assert (figures["false"] > 0, figures["with more than one line"]) == (True, [])
