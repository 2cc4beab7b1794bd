from contextlib import closing
from dataclasses import replace
from datetime import datetime

import pytest
import sqlalchemy as sa
from hypothesis import given as for_any
from hypothesis import strategies as st

from statewitness import BadInput, Domain
from statewitness_domains.shop import shop as domain
from statewitness_services.knowledge import Article, KnowledgeBase
from tests.domains.shop.counter import Given, counter_for, empty
from tests.worlds import background_of


def found(counter, query):
    return counter.do("search_knowledge", query=query)["articles"]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("How long do refunds take?", "refund-timing.en.v1"),
        ("when will it be delivered, shipping time", "delivery-times.en.v1"),
        ("ＧＩＦＴ cards expiring", "gift-cards.en.v1"),
        ("到账", "refund-timing.zh.v1"),
        ("请问退货要怎么寄回去？", "sending-a-return.zh.v1"),
        ("寄", "sending-a-return.zh.v1"),
        ("Parcelway网点", "sending-a-return.zh.v1"),
    ],
)
def test_a_search_puts_the_right_article_first_in_either_language(given, query, first):
    with given.open() as shop:
        assert found(shop, query)[0]["id"] == first


def test_expired_and_internal_articles_come_back_marked_and_without_their_facts(given):
    with given.open() as shop:
        assert {a["version"]: a["status"] for a in found(shop, "保修")} == {1: "expired", 2: "current"}
        (internal,) = found(shop, "employees")
    assert internal["visibility"] == "internal"
    assert not any("facts" in key for key in internal)


@pytest.mark.parametrize("query", ["", "the", '"', "title:* NEAR(x y) ^z", "'; SELECT x--", "\0", "🎁"])
def test_search_syntax_is_only_text(given, query):
    with given.open() as shop:
        assert found(shop, query) == []


@for_any(st.text(max_size=200))
def test_any_text_can_be_searched_for(query):
    with closing(Given(empty())) as given, given.open() as shop:
        assert len(found(shop, query)) <= 4


def test_an_added_article_is_found_once_it_is_published(given):
    given.article(title="Engraving", body="We engrave.", topic="now")
    given.article(title="Engraving", body="We will not engrave.", valid_from=datetime(2027, 1, 1))
    with given.open() as shop:
        assert [article["id"] for article in found(shop, "engraved")] == ["now.en.v1"]


def test_an_article_that_ends_before_it_starts_is_refused(given):
    with pytest.raises(BadInput, match="valid_until"):
        given.article(title="A", body="B", valid_from=domain.now, valid_until=domain.now)


def library(*articles):
    metadata = sa.MetaData()
    knowledge = KnowledgeBase(metadata, articles)
    return Domain(name="library", metadata=metadata, services=[knowledge.service], knowledge=knowledge)


def test_another_domain_has_its_own_articles_and_a_digest_that_follows_them():
    fines, hours = Article("fines", "Fines", "A dime a day."), Article("hours", "Hours", "Nine to five.")
    own = library(fines, hours)
    with counter_for(background_of(own, now=domain.now)) as desk:
        assert [article["id"] for article in found(desk, "fine refund")] == ["fines.en.v1"]

    assert own.knowledge_digest == library(hours, fines).knowledge_digest
    assert own.knowledge_digest != library(replace(fines, visibility="internal"), hours).knowledge_digest
    assert replace(own, knowledge=None).knowledge_digest is None
