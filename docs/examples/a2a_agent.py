"""An A2A agent on the official SDK's server. A model decides, and the trial's tools are called over REST.

pip install 'statewitness[a2a]' 'a2a-sdk[http-server]'
AGENT_MODEL=MODEL python a2a_agent.py
statewitness run shop --agent a2a:http://127.0.0.1:9999
"""

import os

import httpx
import uvicorn
from a2a.helpers import new_text_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCard, AgentInterface
from openai import AsyncOpenAI
from starlette.applications import Starlette


class Support(AgentExecutor):
    def __init__(self):
        self.model, self.conversations = AsyncOpenAI(), {}

    async def execute(self, context, event_queue):
        # Each trial has a back end of its own, so its URL comes with every request.
        async with httpx.AsyncClient(base_url=context.metadata["url"], trust_env=False) as back_end:
            task = (await back_end.get("/task")).json()
            tools = [{"type": "function", "function": tool} for tool in task["tools"]]
            policy = {"role": "system", "content": task["policy"]}
            messages = self.conversations.setdefault(context.context_id, [policy])
            messages.append({"role": "user", "content": context.get_user_input()})
            while True:
                completion = await self.model.chat.completions.create(
                    model=os.environ["AGENT_MODEL"], messages=messages, tools=tools
                )
                messages.append(reply := completion.choices[0].message)
                if not reply.tool_calls:
                    break
                for call in reply.tool_calls:
                    result = await call_tool(back_end, call.function)
                    messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        await event_queue.enqueue_event(new_text_message(reply.content or "", context_id=context.context_id))

    async def cancel(self, context, event_queue):
        raise NotImplementedError


async def call_tool(back_end, function):
    try:
        return (await back_end.post(f"/tools/{function.name}", content=function.arguments)).text
    except httpx.TransportError:
        return "The request timed out. It may or may not have taken effect."


def app(url):
    interface = AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
    card = AgentCard(
        name="Support",
        description="Serves a shop's customers.",
        version="1",
        supported_interfaces=[interface],
        capabilities={"streaming": False},
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[{"id": "orders", "name": "Orders", "description": "Refunds and changes.", "tags": ["shop"]}],
    )
    handler = DefaultRequestHandler(Support(), InMemoryTaskStore(), card)
    return Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])


if __name__ == "__main__":
    uvicorn.run(app("http://127.0.0.1:9999/"), port=9999)
