"""Addresses as people paste them. The sites, accounts and ids are invented."""

from base64 import urlsafe_b64encode
from random import Random
from urllib.parse import quote

import pytest

from graph_kb.text.addresses import normal_url, url_key
from tests.effort import tries

STORY = "https://www.quay-post.example/news/bridge?id=7&page=2"
BARE = STORY.removeprefix("https://")


def escaped(address):
    return quote(address, safe="")


# Each can hold any address, another wrapper's too.
WRAPPERS = [
    lambda a: f"https://www.google.co.uk/url?sa=t&url={escaped(a)}&usg=AOv",
    lambda a: f"https://www.google.com/url?q={escaped(a)}",
    lambda a: f"https://eur01.safelinks.protection.outlook.com/?url={escaped(a)}&data=05",
    lambda a: f"https://l.facebook.com/l.php?u={escaped(a)}&h=AT0",
    lambda a: f"https://duckduckgo.com/l/?uddg={escaped(a)}&rut=1",
    lambda a: f"https://www.youtube.com/redirect?event=video_description&q={escaped(a)}",
    lambda a: f"https://translate.google.com/translate?sl=auto&tl=en&u={escaped(a)}",
    lambda a: f"https://r.search.yahoo.com/_ylt=A/RV=2/RU={escaped(a)}/RK=2/RS=x",
    lambda a: f"https://www.bing.com/ck/a?p=1&u=a1{urlsafe_b64encode(a.encode()).decode()}",
    lambda a: f"https://web.archive.org/web/20210304050607/{a}",
    lambda a: f"https://archive.ph/2021.03.04-050607/{a}",
    lambda a: f"https://12ft.io/{a}",
]


@pytest.mark.parametrize(
    "pasted",
    [
        *(wrap(STORY) for wrap in WRAPPERS),
        f"{STORY}&utm_source=mail&fbclid=1#comments",
        f"https://web.archive.org/web/2021id_/https:/{BARE}",
        f"https://www.google.com/amp/s/{BARE}",
        f"https://www-quay--post-example.cdn.ampproject.org/c/s/{BARE}",
        "https://www-quay--post-example.translate.goog/news/bridge?page=2&id=7&_x_tr_sl=de",
        f"https://webcache.googleusercontent.com/search?q=cache:{escaped(STORY)}",
        f"https://urldefense.com/v3/__{STORY.replace('?', '*')}__;Pw!!key$",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__www.quay-2Dpost.example_news_bridge"
        "-3Fid-3D7-26page-3D2&d=DwM",
    ],
)
def test_a_wrapped_address_is_the_address(pasted):
    assert normal_url(pasted) == normal_url(f"<{pasted}>") == STORY


@pytest.mark.parametrize("seed", range(tries(20)))
def test_wrappers_come_off_in_any_order(seed):
    random, pasted = Random(seed), STORY
    for wrap in random.choices(WRAPPERS, k=random.randint(2, 4)):
        pasted = wrap(pasted)
    assert normal_url(pasted) == STORY


@pytest.mark.parametrize(
    "address",
    [
        "https://quay.example/share?url=https%3A%2F%2Ftide.example%2Fa",
        "https://google.com.quay.example/url?q=https%3A%2F%2Ftide.example%2Fa",
        "https://www.google.com/url?q=bridge",
        "https://www.bing.com/ck/a?u=a1_w",
        "https://archive.ph/AbC12",
        "https://bit.ly/3AbC",
    ],
)
def test_an_address_that_wraps_none_stays(address):
    assert normal_url(address) == address


@pytest.mark.parametrize(
    "addresses",
    [
        "twitter.com/gull/status/17 x.com/Gull/status/17?s=20 mobile.twitter.com/i/web/status/17"
        " fxtwitter.com/gull/status/17/photo/1",
        "youtu.be/aB3_x?t=5 www.youtube.com/watch?list=L&v=aB3_x m.youtube.com/shorts/aB3_x",
        "www.instagram.com/p/Cx1/ instagram.com/gull/reel/Cx1",
        "redd.it/1ab old.reddit.com/r/birds/comments/1ab/a_gull/",
        "t.me/gull/5 t.me/s/gull/5",
        "gull.substack.com/p/tides open.substack.com/pub/gull/p/tides?r=1",
        "quay.example/a m.quay.example/a/ amp.quay.example/a quay.example/a/amp"
        " quay.example/a?amp=1",
    ],
)
def test_the_addresses_of_one_page_have_one_key(addresses):
    assert len({url_key(normal_url(f"https://{each}")) for each in addresses.split()}) == 1


@pytest.mark.parametrize(
    "addresses",
    [
        "x.com/gull/status/17 x.com/gull/status/170 x.com/gull",
        "youtu.be/aB3 youtu.be/ab3 youtube.com/watch?v=aB4",
        "reddit.com/r/b/comments/1ab/a reddit.com/r/b/comments/1ab/a/c1 reddit.com/r/b/comments/2",
        "youtube.com/embed/videoseries?list=A youtube.com/embed/videoseries?list=B",
        "facebook.com/groups/5/posts/1 facebook.com/groups/5/posts/2",
        "bit.ly/Ab bit.ly/ab",
        "quay.example/amp quay.example quay.example/camp quay.example/?id=1",
    ],
)
def test_other_pages_have_other_keys(addresses):
    keys = [url_key(normal_url(f"https://{each}")) for each in addresses.split()]
    assert len(set(keys)) == len(keys)
