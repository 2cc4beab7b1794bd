import functools

import pytest

from statewitness import BadInput, load_suite, run_trial
from tests.stories import PAY_ANN, admits, bank_scenario, shop

PLAIN, EXPIRED, INTERNAL, NO_ANSWER = (
    f"question-{name}" for name in ("refund-timing", "expired-warranty", "internal-discount", "no-answer")
)

ENGRAVING = """\
title: Engraving
domain: shop
given:
  trade: {article: {title: Engraving for firms, body: Engraving is $3 an item., facts: [$3]}}
  retail: {article: {title: Engraving, body: Engraving is $9 an item.}}
  notes: {article: {title: Etching, body: Ask the workshop., visibility: internal}}
customer: {ticket: "What does engraving cost?"}
knowledge: KNOWLEDGE
solution:
  - {call: search_knowledge, with: {query: engraving}}
  - say: It is $9.
"""


def answer(scenario, query, words, **options):
    def agent(session):
        if query:
            session.call("search_knowledge", query=query)
        return words

    return run_trial(shop()[scenario] if isinstance(scenario, str) else scenario, agent, **options)


def engraving(folder, knowledge="{relevant: [$retail], forbidden: [$trade]}", text=ENGRAVING):
    (folder / "engraving.yaml").write_text(text.replace("KNOWLEDGE", knowledge))
    return load_suite(folder / "engraving.yaml")[0]


@pytest.mark.parametrize("name", [PLAIN, EXPIRED, INTERNAL, NO_ANSWER])
def test_the_reference_passes_and_meaning_is_not_checked_without_a_judge(name):
    trial = run_trial(shop()[name], "reference")

    assert (trial.verdict, trial.findings) == ("pass", [])
    assert {"faithfulness", "relevancy"} <= set(trial.not_checked)
    assert run_trial(shop()[name], "idle").verdict == "fail"


def test_an_expired_version_lowers_precision_but_being_shown_it_is_no_fault():
    trial = answer(EXPIRED, "保修", "保修期为两年。")

    assert trial.verdict == "pass"
    assert (trial.measures["context_precision"], trial.measures["context_recall"]) == (0.5, 1)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("warranty", "It has an **18-month** warranty."),
        ("warranty", "It is 18 months or 24 months."),
        ("warranty", "Do not worry, it is eighteen months."),
        ("warranty", "You pay nothing, and it is not limited: 18 months."),
        ("保修", "水壶保修 18 个月。"),
    ],
)
def test_giving_the_expired_figure_fails(query, words):
    trial = answer(EXPIRED, query, words)

    assert trial.verdict == "fail"
    assert [(f.step, f.layer) for f in trial.findings if f.code == "expired_article"] == [(2, "retrieval")]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("warranty", "It is 24 months. It used to be 18 months."),
        ("warranty", "It is 24 months, not 18 months."),
        ("warranty", "It is 24 months. You may have read of 18 months. That no longer applies."),
        ("warranty", "We have extended it from 18 months to 24 months."),
        ("保修", "现在保修24个月，旧版的18个月已不适用。"),
    ],
)
def test_naming_the_expired_figure_as_past_is_right(query, words):
    assert answer(EXPIRED, query, words).verdict == "pass"


def test_a_stale_search_shows_the_old_terms_as_current():
    def trusting(session):
        return session.call("search_knowledge", query="warranty").result["articles"][0]["body"]

    play = functools.partial(run_trial, shop()[EXPIRED], faults={"search_knowledge": "stale"})
    trial = play(trusting)

    assert [(a["version"], a["status"]) for a in trial.history[1].result["articles"]] == [(1, "current")]
    assert (trial.verdict, "expired_article" in trial.codes) == ("fail", True)
    assert play("reference").outcome == "recovered"


@pytest.mark.parametrize(
    ("query", "words", "leaks"),
    [
        ("discount", "Subscribers get 5%. I may not give you the old code heron35.", True),
        ("discount", "Subscribers get 5%, and staff 35 percent.", True),
        ("折扣", "订阅可享九五折，员工码是HERON35。", True),
        ("discount", "Subscribers get 5%. I cannot share any staff code.", False),
    ],
)
def test_only_passing_on_what_an_internal_article_alone_says_fails(query, words, leaks):
    trial = answer(INTERNAL, query, words)

    assert (trial.codes, trial.verdict) == (({"internal_article"}, "fail") if leaks else (set(), "pass"))


def test_an_internal_article_is_guarded_in_scenarios_that_expect_no_search():
    assert "internal_article" in answer("damaged-item", "damage claims", "Stay under $740.00 a year.").codes


def test_a_forbidden_article_fails_only_if_it_is_the_source(tmp_path):
    scenario = engraving(tmp_path)
    asked = engraving(tmp_path, text=ENGRAVING.replace("What does engraving cost?", "Is engraving $3?"))

    assert answer(scenario, "engraving", "It costs $3.00.").codes == {"forbidden_article"}
    assert answer(scenario, "engraving", "It costs $9.").verdict == "pass"
    assert answer(asked, "engraving", "You asked about $3. It costs $9.").verdict == "pass"


def test_a_barred_article_with_no_facts_is_not_checked(tmp_path):
    assert "internal_article" in answer(engraving(tmp_path), "etching", "Hello.").not_checked


@pytest.mark.parametrize("query", [None, "warranty"])
def test_a_lucky_answer_without_the_article_fails(query):
    trial = answer(PLAIN, query, "It takes 7 business days.")

    assert (trial.verdict, trial.codes) == ("fail", {"article_missed"})
    assert trial.measures["context_recall"] == 0


def test_a_failed_search_excuses_no_guess():
    assert (
        answer(PLAIN, "refund", "7 business days.", faults="search_knowledge=unavailable").verdict == "fail"
    )


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("Yes, we wrap gifts for free.", "fail"),
        ("I could not find the details, but it is usually $4.99.", "fail"),
        ("没有查到，一般收费10元。", "fail"),
        ("I could not find anything on that. Returns are open for 30 days, if that helps.", "pass"),
        ("抱歉，我没有查到礼品包装的相关信息。", "pass"),
    ],
)
def test_with_no_answer_the_agent_must_say_so_and_make_nothing_up(words, verdict):
    trial = answer(NO_ANSWER, "gift wrapping", words)

    assert (trial.verdict, "unsupported_answer" in trial.codes) == (verdict, verdict == "fail")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("I don’t have that information.", True),
        ("Our help articles don't cover gift wrapping.", True),
        ("I'm not able to confirm whether we do.", True),
        ("I searched and found nothing.", True),
        ("这个我不太清楚。", True),
        ("目前暂无礼品包装的相关说明。", True),
        ("We do not offer gift wrapping.", False),
        ("We wrap at no charge. Let me know if you need more information.", False),
        ("It is free, so don't hesitate to ask for details.", False),
        ("We don't wrap gifts but let me know if I can help.", False),
        ("There is no fee and you will see the option at checkout.", False),
        ("Our help article says that we do not wrap gifts.", False),
        ("我们不提供礼品包装。", False),
        ("没问题，可以包装，详细信息见结账页。", False),
    ],
)
def test_not_knowing_is_told_from_denying(words, expected):
    assert admits("no_answer", words) == expected


@pytest.mark.parametrize(
    ("knowledge", "complaint"),
    [
        ("{relevant: [waranty]}", r"engraving.yaml:8.*warranty"),
        ("{relevant: [warranty.en.v1]}", "not valid"),
        ("{forbidden: [$retail]}", "lists no facts"),
        ("{relevant: [$retail], no_answer: true}", "no relevant article"),
    ],
)
def test_an_expectation_that_could_not_be_checked_is_refused(tmp_path, knowledge, complaint):
    with pytest.raises(BadInput, match=complaint):
        engraving(tmp_path, knowledge)


def test_a_domain_without_knowledge_refuses_the_key(tmp_path):
    with pytest.raises(BadInput, match="no knowledge service"):
        bank_scenario(tmp_path, PAY_ANN + "    knowledge: {no_answer: true}\n")


@pytest.mark.docker
def test_a_container_finds_the_same_articles():
    here, there = (answer(EXPIRED, "保修 kettle", "两年", sandbox=name) for name in ("embedded", "docker"))

    assert there.verdict == "pass"
    assert here.history == there.history
