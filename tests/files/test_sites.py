"""Sites, accounts and bylines as sources. All are invented, but for the public rumours."""

import csv

import pytest

from graph_kb.files.values.bylines import authors_in_byline
from graph_kb.files.values.origins import source_at
from graph_kb.files.values.sites import is_paper_address, site_identifier
from tests.files.helpers import codes, names, range_of, stored


@pytest.mark.parametrize(
    ("address", "identifier"),
    [
        ("m.quaypost.co.uk/a", "site:quaypost.co.uk"),
        ("www.google.com/amp/s/quaypost.co.uk/a", "site:quaypost.co.uk"),
        ("x.com/Gull/status/17", "account:twitter.com/gull"),
        ("mobile.twitter.com/gull", "account:twitter.com/gull"),
        ("www.youtube.com/@gull/videos", "account:youtube.com/gull"),
        ("www.facebook.com/gull/posts/17", "account:facebook.com/gull"),
        ("www.facebook.com/permalink.php?story_fbid=17&id=5", "account:facebook.com/5"),
        ("www.tiktok.com/@gull/video/17", "account:tiktok.com/gull"),
        ("bsky.app/profile/gull.bsky.social/post/3k", "account:bsky.app/gull.bsky.social"),
        ("t.me/s/gull/17", "account:t.me/gull"),
        ("www.linkedin.com/posts/ada-fox_tides-activity-17", "account:linkedin.com/ada-fox"),
        ("birds.example/@gull@sea.example/109876543210987654", "account:sea.example/gull"),
        ("gull.substack.com/p/tides", "account:substack.com/gull"),
        ("open.substack.com/pub/gull/p/tides", "account:substack.com/gull"),
        ("gull.medium.com/tides", "account:medium.com/gull"),
        ("medium.com/@gull/tides", "account:medium.com/gull"),
        ("gull.files.wordpress.com/a.pdf", "account:wordpress.com/gull"),
    ],
)
def test_an_address_gives_its_site_or_account(address, identifier):
    source = source_at(f"https://{address}")
    assert (source.identifiers or (site_identifier(source.name),)) == (identifier,)


@pytest.mark.parametrize(
    "address",
    [
        *("x.com/i/web/status/17", "twitter.com/search?q=gull", "youtu.be/aB3"),
        *("www.youtube.com/watch?v=aB3", "www.instagram.com/p/Cx1", "medium.com/birds/tides"),
        *("www.facebook.com/groups/5/posts/17", "www.facebook.com/watch/?v=17"),
        *("www.facebook.com/reel/17", "www.facebook.com/share/p/1A", "t.me/+AbC"),
        *("www.reddit.com/r/birds/comments/1ab", "bit.ly/3AbC", "t.co/AbC", "archive.ph/AbC12"),
        *("news.yahoo.com/a.html", "www.msn.com/en-gb/a", "news.google.com/rss/articles/CBM"),
        *("www.google.com/search?q=gull", "docs.google.com/document/d/1", "s3.amazonaws.com/a/b"),
        *("www-quay-com.proxy.lib.example.edu/a", "quay-com.town.idm.oclc.org/a"),
        *("ezproxy.example.edu/login?url=quay.com", "example.edu/proxy/go.php?url=quay.com/?a&b"),
        *("doi.org/10.5555/a", "www.sciencedirect.com/science/article/pii/S0000000000000001"),
    ],
)
def test_what_only_carries_a_report_is_no_source(address):
    assert source_at(f"https://{address}") is None


@pytest.mark.parametrize(
    ("address", "is_paper"),
    [
        ("www.sciencedirect.com/science/article/abs/pii/S0000000000000001", True),
        ("journal.example/index.php/moss/article/view/12/34", True),
        ("journal.example/content/368/bmj.m1", True),
        ("journal.example/content/12/3/e456", True),
        ("pubmed.ncbi.nlm.nih.gov/12345", True),
        ("quay.example/science/article/2024/may/01/moss", False),
        ("quay.example/content/2024/03/15/moss", False),
        ("quay.example/news/article/view/12/bridge-shut", False),
        ("blogs.biomedcentral.com/moss", False),
    ],
)
def test_a_story_s_address_is_not_taken_for_a_paper_s(address, is_paper):
    assert is_paper_address(f"https://{address}") is is_paper


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        *((generic, "") for generic in ("Editorial Team", "By Staff Writer", "Redaktion", "admin")),
        ("By Ada Fox and Bo Gray", "Ada Fox; Bo Gray"),
        ("Ada Fox, Senior Political Correspondent", "Ada Fox"),
        ("Ada Fox (Staff)", "Ada Fox"),
        ("Ada Fox, AP Science Writer", "Ada Fox; Associated Press"),
        ("Ada Fox Associated Press", "Ada Fox; Associated Press"),
        ("Staff and agencies", ""),
        ("AFP/Reuters", "Agence France-Presse; Reuters"),
        ("Ada Fox, Leeds, England", "Ada Fox"),
        ("Quay Verlag GmbH, Kaistrasse 1, 20000 Hamburg, Germany", "Quay Verlag GmbH"),
        ("Ada R. Bloomberg", "Ada R. Bloomberg"),
        ("London, Ada", "Ada London"),
        ("Quay Post Staff", "Quay Post Staff"),
        ("https://www.facebook.com/quaypost", ""),
    ],
)
def test_a_byline_gives_its_people_and_agencies(byline, expected):
    assert "; ".join(author.name for author in authors_in_byline(byline)) == expected


@pytest.mark.parametrize(
    ("header", "one", "other", "expected"),
    [
        ("url", "https://x.com/gull/status/1", "https://x.com/tern/status/2", (1, 2)),
        ("url", "https://x.com/gull/status/1", "twitter.com/Gull/status/2", (1, 1)),
        ("url", "https://x.com/gull/status/1", "https://twitter.com/i/web/status/1", (1, 1)),
        ("url", "https://bit.ly/a", "https://bit.ly/b", (1, 2)),
        ("url", "https://quay.org/a", "https://archive.ph/2021/https://m.quay.org/b", (1, 1)),
        ("source", "https://gull.substack.com/p/a", "https://tern.substack.com/p/a", (1, 2)),
        ("source", "https://youtu.be/aB3", "https://www.youtube.com/watch?v=aB3", (1, 1)),
        ("source,url", "Ada Fox,https://quay.org/a", "Bo Gray,https://quay.org/b", (1, 1)),
        ("source,url", "Staff,https://quay.org/a", "Staff,https://tide.org/b", (1, 2)),
        ("source,kind", "Quay Post; Staff,news", "Tide Herald; Staff,news", (1, 2)),
        ("source", "Staff", "Staff", (1, 1)),
        ("source,url", "X (Twitter),x.com/gull/status/1", "Twitter,x.com/tern/status/2", (1, 2)),
        ("source,url", "Yahoo News,news.yahoo.com/a", "Yahoo News,news.yahoo.com/b", (1, 2)),
        ("source", "Twitter", "Facebook post", (0, 0)),
        ("source", "Twitter press office", "@facebook_fan", (1, 2)),
        # A journal's site is no origin of its papers.
        ("source,url", "Ada Fox,www.mdpi.com/1/2/3", "Bo Gray,www.mdpi.com/1/2/4", (2, 2)),
        ("source,url,kind", "Ada Fox,moss.org/a,paper", "Bo Gray,moss.org/b,RCT", (2, 2)),
    ],
)
def test_rows_are_tied_by_who_published_them(kb, sheet, header, one, other, expected):
    kb.import_files(table := sheet(header, one, other))
    assert range_of(kb) == expected
    assert kb.import_files(table).inserted == 0


def test_a_platform_s_name_is_left_out_with_a_warning(kb, sheet):
    report = kb.import_files(sheet("source,url", "Twitter,https://x.com/gull/status/1"))
    assert (codes(report), names(kb, kb.ids("source"))) == (["AMBIGUOUS_NAME"], ["@gull"])
    assert "'Twitter'" in report.findings[0].message


def test_one_handle_on_two_platforms_is_a_likeness(kb, sheet):
    rows = "https://x.com/gull/status/1,own", "https://www.tiktok.com/@gull/video/2,own"
    kb.import_files(sheet("url,rests on", *rows))
    assert range_of(kb) == (1, 2)


@pytest.mark.slow
def test_rumours_by_their_addresses_have_one_source_for_each_account(kb, shared_data, tmp_path):
    with (shared_data / "rumours/posts.csv").open(encoding="utf-8", newline="") as file:
        # A denial would dispute its claim, which then could not read as corroborated anyway.
        posts = [post for post in csv.DictReader(file) if post["stance"] == "supports"]
    with (path := tmp_path / "posts.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(("claim", "stance", "quote", "url"))
        for n, post in enumerate(posts):
            host = ("twitter.com", "x.com", "mobile.twitter.com")[n % 3]
            address = f"https://{host}/{post['source'][1:]}/status/{n}?s=20"
            table.writerow((post["claim"], post["stance"], post["quote"], address))
    kb.import_files(path)
    sources = [source.record.name for source in stored(kb, "source")]
    assert sorted(sources) == sorted({post["source"] for post in posts})
    claims = list(kb.claims())
    assert {(each.support.independent, each.epistemic_state) for each in claims} == {
        (1, "asserted")
    }
    assert max(each.support.independent_at_most for each in claims) > 5
