"""Pydantic AI: one agent with the trial's tools."""

import os

from pydantic_ai import Agent, Tool


async def agent(session):
    def tool(name, description, parameters):
        return Tool.from_schema(
            lambda **arguments: session.call_json(name, arguments), name, description, parameters
        )

    tools = [tool(**each) for each in session.tools]
    support = Agent(f"openai-chat:{os.environ['AGENT_MODEL']}", instructions=session.policy, tools=tools)

    history, message = [], session.message
    while message is not None:
        result = await support.run(message, message_history=history)
        history = result.all_messages()
        message = await session.asay(result.output)
