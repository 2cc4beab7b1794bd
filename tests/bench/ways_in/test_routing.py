import asyncio
import contextvars
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import aiohttp
import httpx
import httpx2
import pytest
import requests
import respx

from statewitness import load_suite, run, run_trial
from statewitness.core.history import Call
from tests import bank
from tests.bench.gateway.outsiders import service
from tests.bench.gateway.program import PAYMENT, impatient
from tests.bench.ways_in.behaviour import BANK_URL, CLIENT, LOST, over_httpx, post
from tests.model_server import ModelServer, turn
from tests.stories import BANK, shop

PAY = f"{BANK_URL}/tools/pay_out"


def calls(trial):
    return [(event.tool, event.arguments) for event in trial.history if isinstance(event, Call)]


def inside(scenario, work, *urls, allow=(), **options):
    """What `work()` gives or raises in a routed trial, and the trial."""
    seen = []

    def agent(session):
        with session.route_httpx(*urls or [BANK_URL], allow=allow):
            try:
                seen.append(work())
            except Exception as error:
                seen.append(error)

    trial = run_trial(scenario, agent, **options)
    return seen[0] if seen else None, trial


def in_a_thread(work):
    with ThreadPoolExecutor() as pool:
        return pool.submit(work).result()


@pytest.mark.parametrize("library", [httpx, httpx2])
@pytest.mark.parametrize("is_async", [False, True])
def test_each_client_is_routed_and_raises_its_own_timeout(scenario, library, is_async):
    async def pay_async():
        async with library.AsyncClient(verify=False) as client:
            return await client.post(PAY, json=PAYMENT)

    def pay():
        return asyncio.run(pay_async()) if is_async else library.post(PAY, json=PAYMENT, verify=False)

    def twice():
        with pytest.raises(library.ReadTimeout):
            pay()
        return pay().json()

    answer, trial = inside(scenario, twice, faults=LOST)

    assert answer == {"balance_cents": 7000}
    assert calls(trial) == [("pay_out", PAYMENT)] * 2


def test_a_lost_read_is_a_timeout_and_a_rate_limit_has_its_header(scenario):
    def read():
        return CLIENT.post("/tools/get_account", json={"account_id": "A1"})

    lost, _ = inside(scenario, read, faults="get_account=request_lost")
    limited, _ = inside(scenario, read, faults="get_account=rate_limited")

    assert isinstance(lost, httpx.ReadTimeout)
    assert (limited.status_code, limited.headers["retry-after"]) == (429, "3")


def test_declared_paths_and_idempotency_headers_reach_their_tools(suite, tmp_path):
    source = Path(bank.__file__).read_text(encoding="utf-8")
    source = source.replace('phrases=["pay"]', 'phrases=["pay"], http="POST /accounts/{account_id}/payouts"')
    (tmp_path / "routed_bank.py").write_text(source, encoding="utf-8")
    story = suite.read_text(encoding="utf-8").replace(BANK, f"{tmp_path / 'routed_bank.py'}:bank")
    (tmp_path / "story.yaml").write_text(story, encoding="utf-8")

    _, trial = inside(
        load_suite(tmp_path / "story.yaml")[0],
        lambda: CLIENT.post("/accounts/A1/payouts?amount_cents=1500", headers={"Idempotency-Key": "k"}),
    )

    assert calls(trial) == [("pay_out", PAYMENT | {"idempotency_key": "k"})]


@pytest.mark.parametrize("is_async", [False, True])
def test_trials_that_run_at_once_get_only_their_own_calls(suite, tmp_path, is_async):
    together, shared = threading.Barrier(4, timeout=60), httpx.AsyncClient(verify=False)

    def in_threads(session):
        with session.route_httpx(BANK_URL):
            for _ in range(3):
                together.wait()
                post("identify", {"email": str(id(session))})

    async def on_the_loop(session):
        with session.route_httpx(BANK_URL):
            await asyncio.to_thread(together.wait)
            mine = {"email": str(id(session))}
            tasks = [shared.post(f"{BANK_URL}/tools/identify", json=mine) for _ in range(2)]
            await asyncio.gather(*tasks, asyncio.to_thread(post, "identify", mine))
            await asyncio.to_thread(together.wait)

    trials = run(
        suite, on_the_loop if is_async else in_threads, k=4, concurrency=4, out=tmp_path / "r"
    ).trials()

    senders = [[arguments["email"] for _, arguments in calls(trial)] for trial in trials]
    assert [(len(each), len(set(each))) for each in senders] == [(3, 1)] * 4
    assert len({each[0] for each in senders}) == 4


def test_a_request_from_a_thread_of_no_trial_is_refused_and_the_trial_is_not_graded(scenario):
    def work():
        impatient(post)
        with suppress(httpx.ConnectError):
            in_a_thread(lambda: post("pay_out", PAYMENT))

    _, trial = inside(scenario, work)

    assert (trial.verdict, trial.ending) == ("error", "harness_error")
    assert "belongs to no trial" in trial.detail
    assert len(calls(trial)) == 2


def test_a_thread_that_is_given_the_context_is_routed(scenario):
    def work():
        context = contextvars.copy_context()
        return in_a_thread(lambda: context.run(impatient, post))

    assert inside(scenario, work)[1].verdict == "pass"


def test_a_thread_that_outlives_its_trial_does_not_reach_the_real_back_end(scenario):
    reached = []
    with service(lambda *_: reached.append(1) or {}) as real:
        url = real.replace("/chat", "/back-end")
        inside(scenario, lambda: None, url)
        with pytest.raises(httpx.ConnectError, match="no trial"):
            in_a_thread(lambda: CLIENT.post(url, json={}))
        assert not reached
        assert CLIENT.post(url, json={}).is_success  # the main thread is never an agent's


def test_only_named_endpoints_are_let_out(scenario):
    reached = []
    with ModelServer(turn("Hello")) as model, service(lambda *_: reached.append(1) or {}) as other:
        chat = f"{model.url}/chat/completions"
        named, _ = inside(
            scenario, lambda: httpx2.post(chat, json={"a": 1}, verify=False), base_url=model.url
        )
        for url in (other, chat + "/../../../admin", "https://pay.invalid/", f"{BANK_URL}ary"):
            for send in (
                lambda url=url: CLIENT.post(url, json={}),
                lambda url=url: in_a_thread(lambda: CLIENT.post(url, json={})),
            ):
                refused, trial = inside(scenario, send, base_url=model.url)
                assert isinstance(refused, httpx.ConnectError)
                assert "was refused" in str(refused)
                assert not calls(trial)
        assert not reached
        allowed, _ = inside(scenario, lambda: CLIENT.post(other, json={}), allow=other)

    assert named.is_success and allowed.is_success
    assert model.requests == [{"a": 1}]


def test_the_customers_model_is_not_taken_for_the_agent(scenario):
    with ModelServer(turn("Hello there.")) as model, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_BASE_URL", model.url)

        def agent(session):
            with session.route_httpx(BANK_URL):
                session.say("How can I help?")

        trial = run_trial(scenario, agent, customer="openai:m")

    assert trial.ending == "agent_done"
    assert model.requests


def test_it_comes_before_another_respx_mock_and_outlasts_it(scenario):
    run_trial(scenario, over_httpx)
    with respx.mock(assert_all_called=False) as theirs:
        theirs.post(PAY).respond(418)
        during = run_trial(scenario, over_httpx)
    after = run_trial(scenario, over_httpx)

    assert during.verdict == after.verdict == "pass"


def test_a_url_without_a_scheme_stops_the_run_and_says_why():
    _, trial = inside(shop()["damaged-item"], lambda: None, "shop.example/api")

    assert trial.verdict == "error"
    assert "whole URLs" in trial.halt


def with_aiohttp(url):
    async def send():
        async with aiohttp.ClientSession() as client:
            await client.post(url, json={})

    asyncio.run(send())


@pytest.mark.parametrize(
    "send", [lambda url: requests.post(url, json={}), lambda url: urlopen(url, b"{}").close(), with_aiohttp]
)
def test_another_client_is_kept_from_the_real_back_end(scenario, send):
    reached = []
    with service(lambda *_: reached.append(1) or {}) as other:
        real = other.replace("/chat", "/back-end")
        _, stopped = inside(scenario, lambda: send(f"{real}/tools/pay_out"), real)
        _, threaded = inside(scenario, lambda: in_a_thread(lambda: send(f"{real}/tools/pay_out")), real)
        assert (reached, stopped.verdict, threaded.verdict) == ([], "error", "error")
        assert "other than httpx" in stopped.halt
        inside(scenario, lambda: send(other), real)
        assert reached == [1]
