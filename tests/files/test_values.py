"""Names, dates and identifiers as people spell them. The names are invented."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_kb.files.values.identifiers import orcid_link
from graph_kb.files.values.name_lists import authors_in
from graph_kb.model.dates import lenient_date, order_shown_by, read_date
from graph_kb.text.addresses import normal_url, url_key
from graph_kb.text.lookups import normal_doi


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        ("Ada Fox; Bo Gray", "Ada Fox|Bo Gray"),
        ("Fox, Ada; Gray, Bo; et al.", "Ada Fox|Bo Gray"),
        ("Fox, Ada and Gray, Bo", "Ada Fox|Bo Gray"),
        ("Ada Fox, Bo Gray, and Cy Hale", "Ada Fox|Bo Gray|Cy Hale"),
        ("Fox, A., Gray, B. C., ... & Hale, C.", "A. Fox|B. C. Gray|C. Hale"),
        ("Fox A, Gray BC", "Fox A|Gray BC"),
        ("Fox, Gray and Hale", "Fox|Gray|Hale"),
        ("van der Fox, Ada", "Ada van der Fox"),
        ("Bo Gray, Jr.", "Bo Gray Jr."),
        ("II, II", "II II"),
        ("Food and Drink Administration", "Food and Drink Administration"),
        ("Ada Fox and Example Health Organization", "Ada Fox|Example Health Organization"),
        ("Ada Fox <ada@example.org>", "Ada Fox"),
        ("NA; n/a; et al.; ...; -; ?", ""),
    ],
)
def test_authors_in_a_cell(cell, people):
    assert "|".join(author.name for author in authors_in(cell)) == people


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25",
        "2024/3/25",
        "25.03.2024",
        "25/03/2024",
        "3/25/24",
        "March 25th, 2024",
        "25-Mar-24",
        "20240325",
        "Mon, 25 Mar 2024 00:00:00 GMT",
        "3/25/2024 12:00 AM",
        "45376",
        "2024-03-25T01:00:00+01:00",
    ],
)
def test_one_date_in_many_spellings(cell):
    assert read_date(cell).isoformat() == "2024-03-25T00:00:00+00:00"


def test_day_and_month_are_never_guessed():
    with pytest.raises(ValueError, match="--date-order"):
        read_date("03/04/2024")
    with pytest.raises(ValueError, match="not a date"):
        read_date("25/03/2024", "mdy")
    assert (read_date("03/04/2024", "dmy").month, read_date("03/04/2024", "mdy").month) == (4, 3)
    assert order_shown_by(["03/04/2024", "25/03/2024"]) == "dmy"
    assert order_shown_by(["03/25/2024", "25/03/2024"]) is None


@pytest.mark.parametrize(
    "text",
    [
        "10.1000/AB(1)c",
        "DOI: 10.1000/ab(1)c.",
        "http://dx.doi.org/10.1000%2Fab%281%29c",
        "https://journal.example/doi/full/10.1000/ab(1)c?utm_medium=mail",
        "https://web.archive.org/web/20200101000000id_/https://doi.org/10.1000/ab(1)c",
    ],
)
def test_one_doi(text):
    assert normal_doi(text) == "10.1000/ab(1)c"


def test_one_address_and_one_orcid():
    spellings = ["HTTP://WWW.Example.org:80/A/?b=1&fbclid=x#top", "https://example.org/A?b=1"]
    assert {url_key(normal_url(url)) for url in spellings} == {"example.org/A?b=1"}
    assert orcid_link("orcid.org/000000021694233x") == "https://orcid.org/0000-0002-1694-233X"


@given(st.text("0123456789/.-:, &;()AJjrmarchpt²٣") | st.text())
def test_no_cell_crashes_a_reader(cell):
    assert all(author.name.strip() for author in authors_in(cell))
    for reader in (normal_doi, normal_url, orcid_link, lenient_date):
        reader(cell)
    with suppress(ValueError):
        assert read_date(cell).tzinfo


def test_an_archive_wrapper_behind_a_port_is_removed():
    wrapped = "https://web.archive.org:443/web/2020/http://a.example/x"
    assert normal_url(wrapped) == "http://a.example/x"


@pytest.mark.parametrize("text", ["http://[::1]@a]", "http://ada@", "https://:443/x"])
def test_an_address_needs_a_host(text):
    assert (normal_url(text), normal_doi(text)) == (None, None)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2020/03/15/", "2020-03-15"),
        ("15 March 2020", "2020-03-15"),
        ("March 15th, 2020 10:11", "2020-03-15"),
        ("Mar. 2020", "2020-03-01"),
        ("Spring 2020", "2020-01-01"),
        ("4/3/2020 10:11", "2020-01-01"),
    ],
)
def test_a_publications_date_keeps_what_is_certain(text, day):
    assert lenient_date(text).date().isoformat() == day
