"""LangGraph: a graph of a model and the trial's tools."""

import os

from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


def agent(session):
    def tool(name, description, parameters):
        def call(**arguments):
            return session.call_json(name, arguments)

        return StructuredTool(name=name, description=description, args_schema=parameters, func=call)

    tools = [tool(**each) for each in session.tools]
    model = ChatOpenAI(model=os.environ["AGENT_MODEL"]).bind_tools(tools)
    graph = StateGraph(MessagesState)
    graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_node("tools", ToolNode(tools))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    support = graph.compile()

    history, message = [("system", session.policy)], session.message
    while message is not None:
        history = support.invoke({"messages": [*history, ("user", message)]})["messages"]
        message = session.say(history[-1].text)
