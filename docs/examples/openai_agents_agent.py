"""The OpenAI Agents SDK: a front desk that only reads, and hands off to an agent that may make changes."""

import os

from agents import Agent, FunctionTool, RunConfig, Runner, set_default_openai_api

set_default_openai_api("chat_completions")
CONFIG = RunConfig(model=os.environ["AGENT_MODEL"], tracing_disabled=True)


async def agent(session):
    async def call(context, arguments):
        return await session.acall_json(context.tool_name, arguments)

    tools = [
        FunctionTool(each["name"], each["description"], each["parameters"], call, strict_json_schema=False)
        for each in session.tools
    ]
    reads = [tool for tool in tools if tool.name.startswith(("verify_", "get_", "list_", "search_"))]
    changes = Agent("changes", handoff_description="Makes changes.", instructions=session.policy, tools=tools)
    speaker = Agent("front_desk", instructions=session.policy, tools=reads, handoffs=[changes])

    history, message = [], session.message
    while message is not None:
        history.append({"role": "user", "content": message})
        result = await Runner.run(speaker, history, run_config=CONFIG, max_turns=40)
        speaker, history = result.last_agent, result.to_input_list()
        message = await session.asay(result.final_output)
