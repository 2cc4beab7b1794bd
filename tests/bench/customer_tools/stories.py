from pathlib import Path
from textwrap import dedent

from statewitness import load_suite, run_trial
from statewitness.agents.python import PythonAgent
from statewitness.core.options import Options
from statewitness.execution.sandboxes import open_sandbox
from statewitness.language.model_reader import make_reader
from statewitness.trial.job import Job
from statewitness.trial.play import play
from tests.model_server import ModelServer

CARRIER = f"{Path(__file__).with_name('carrier.py')}:carrier"
TICKET = "{ticket: 'My line L-100 has no service. I will do on my phone what the agent asks.'}"
SCRIPT = "{opens: My line L-100 has no service.}"
NO_SERVICE = """
    target:
      - {update: lines, where: {id: L-100}, to: {active: true, registered: true}}
    forbid:
      - {update: lines, fields: [photos]}
    solution:
      - {call: activate_line, with: {line_id: L-100}}
      - {customer_calls: restart_phone}
      - {say: Your line works again.}
"""


def write(folder, customer=TICKET, body=NO_SERVICE):
    path = folder / "no-service.yaml"
    text = f"title: No service\ndomain: {CARRIER}\ncustomer: {customer}\n{dedent(body).lstrip()}"
    path.write_text(text, encoding="utf-8")
    return path


def scenario(folder, customer=TICKET, body=NO_SERVICE):
    return load_suite(write(folder, customer, body))[0]


def saying(*lines):
    """An agent that activates the line and then says these. `heard` holds the customer's replies."""

    def agent(session):
        session.call("activate_line", line_id="L-100")
        agent.heard = [session.say(line) for line in lines]

    return agent


def with_model(scenario, agent, *answers, customer="openai:tiny", **options):
    with ModelServer(*answers) as server:
        return run_trial(scenario, agent, customer=customer, base_url=server.url, **options), server.requests


def customer_calls(trial):
    return [(event.tool, event.prompted_by) for event in trial.history if event.kind == "customer_call"]


def with_reader(scenario, agent, customer, *answers):
    """The reader is put straight into the job, so that it takes no examination."""
    with ModelServer(*answers) as server, open_sandbox("embedded") as sandbox:
        reader = make_reader(Options(reader="openai:reader", base_url=server.url))
        return play(Job(scenario, PythonAgent("agent", agent, {}, 10), customer, reader=reader), sandbox)
