"""One conversation, written down as each API and each tracing tool does it.

A conversation is a list of steps: ("user", words), ("agent", words), or ("call", tool, arguments, result).
"""

import json

TOOLS = [{"type": "function", "function": {"name": "pay_out", "parameters": {"type": "object"}}}]
SYSTEM = {"role": "system", "content": "You work for a bank."}


def _messages(steps, said, called):
    return [
        message
        for n, (kind, *rest) in enumerate(steps)
        for message in (
            called(f"c{n}", *rest)
            if kind == "call"
            else [said("assistant" if kind == "agent" else kind, *rest)]
        )
    ]


def _plain(role, text):
    return {"role": role, "content": text}


def chat(steps):
    def called(id, tool, arguments, result):
        call = {"id": id, "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
        return [
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": id, "content": json.dumps(result)},
        ]

    return _messages(steps, _plain, called)


def anthropic(steps):
    def called(id, tool, arguments, result):
        thought = {"type": "thinking", "thinking": "I could say that it is paid.", "signature": "x"}
        content = [{"type": "text", "text": json.dumps(result)}]
        return [
            _plain("assistant", [thought, {"type": "tool_use", "id": id, "name": tool, "input": arguments}]),
            _plain("user", [{"type": "tool_result", "tool_use_id": id, "content": content}]),
        ]

    return _messages(steps, lambda role, text: _plain(role, [{"type": "text", "text": text}]), called)


def responses(steps):
    def said(role, text):
        part = {"type": "input_text" if role == "user" else "output_text", "text": text}
        return {"type": "message", "role": role, "status": "completed", "content": [part]}

    def called(id, tool, arguments, result):
        return [
            {"type": "function_call", "call_id": id, "name": tool, "arguments": json.dumps(arguments)},
            {"type": "function_call_output", "call_id": id, "output": json.dumps(result)},
        ]

    return _messages(steps, said, called)


def bedrock(steps):
    def called(id, tool, arguments, result):
        thought = {"reasoningContent": {"reasoningText": {"text": "Hm."}}}
        return [
            _plain("assistant", [thought, {"toolUse": {"toolUseId": id, "name": tool, "input": arguments}}]),
            _plain("user", [{"toolResult": {"toolUseId": id, "content": [{"json": result}]}}]),
        ]

    return _messages(steps, lambda role, text: _plain(role, [{"text": text}]), called)


def gemini(steps):
    def said(role, text):
        return {"role": role.replace("assistant", "model"), "parts": [{"text": text}]}

    def called(_, tool, arguments, result):
        call = {"functionCall": {"name": tool, "args": arguments}, "thoughtSignature": "x"}
        return [
            {"role": "model", "parts": [{"text": "Hm.", "thought": True}, call]},
            {"role": "user", "parts": [{"functionResponse": {"name": tool, "response": {"result": result}}}]},
        ]

    return _messages(steps, said, called)


def ai_sdk(steps):
    def called(id, tool, arguments, result):
        part = {"toolCallId": id, "toolName": tool}
        return [
            _plain("assistant", [part | {"type": "tool-call", "input": arguments}]),
            _plain("tool", [part | {"type": "tool-result", "output": {"type": "json", "value": result}}]),
        ]

    return _messages(steps, _plain, called)


def ai_sdk_ui(steps):
    messages = []
    for n, (kind, *rest) in enumerate(steps):
        role = "user" if kind == "user" else "assistant"
        if role == "user" or messages[-1]["role"] == "user":
            messages.append({"id": f"m{n}", "role": role, "parts": []})
        part = {"type": "text", "text": rest[0], "state": "done"}
        if kind == "call":
            part = {"type": f"tool-{rest[0]}", "toolCallId": f"c{n}", "state": "output-available"}
            part |= {"input": rest[1], "output": rest[2]}
        messages[-1]["parts"] += [part] if role == "user" else [{"type": "step-start"}, part]
    return messages


def otel(steps):
    def called(id, tool, arguments, result):
        return [
            {
                "role": "assistant",
                "parts": [{"type": "tool_call", "id": id, "name": tool, "arguments": arguments}],
            },
            {"role": "tool", "parts": [{"type": "tool_call_response", "id": id, "response": result}]},
        ]

    return _messages(
        steps, lambda role, text: {"role": role, "parts": [{"type": "text", "content": text}]}, called
    )


def langchain(steps):
    def message(name, **fields):
        return {"lc": 1, "type": "constructor", "id": ["langchain", "messages", name], "kwargs": fields}

    def called(id, tool, arguments, result):
        block = {"type": "tool_use", "id": id, "name": tool, "input": arguments}
        call = {"type": "tool_call", "id": id, "name": tool, "args": arguments}
        return [
            message("AIMessage", content=[block], tool_calls=[call], invalid_tool_calls=[]),
            message("ToolMessage", content=json.dumps(result), tool_call_id=id, status="success"),
        ]

    def said(role, text):
        return message("HumanMessage" if role == "user" else "AIMessage", content=text)

    return _messages(steps, said, called)


def requests(steps, write):
    """For each of the agent's steps: its number, the history that was sent, and the reply."""
    for n, step in enumerate(steps):
        if step[0] != "user":
            history = write(steps[:n])
            yield n, history, write(steps[: n + 1])[len(history)]


def chat_pairs(steps, name):
    return [
        {
            "request": {"model": "m", "messages": [SYSTEM, *history], "tools": TOOLS},
            "response": {"id": f"{name}{n}", "choices": [{"index": 0, "message": reply}]},
        }
        for n, history, reply in requests(steps, chat)
    ]


def responses_chain(steps, name):
    entries, sent, previous = [], 0, None
    for n, history, reply in requests(steps, responses):
        request = {"model": "m", "input": history[sent:], "previous_response_id": previous}
        sent, previous = len(history) + 1, f"{name}{n}"
        output = [{"type": "reasoning", "summary": []}, reply]
        entries.append(
            {"request": request, "response": {"id": previous, "object": "response", "output": output}}
        )
    return entries


def gemini_pairs(steps, name):
    return [
        {
            "conversation_id": name,
            "request": {"contents": history},
            "response": {"candidates": [{"content": reply}]},
        }
        for _, history, reply in requests(steps, gemini)
    ]


def _stream(message):
    yield {"type": "message_start", "message": {"role": "assistant", "content": []}}
    for index, block in enumerate(message["content"]):
        key, text = (
            ("partial_json", json.dumps(block["input"])) if "input" in block else ("text", block.get("text"))
        )
        empty = block | ({"input": {}} if "input" in block else {"text": ""} if text else {})
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        for piece in (text[:5], text[5:]) if text else ():
            yield {"type": "content_block_delta", "index": index, "delta": {key: piece}}
    yield {"type": "message_stop"}


def bedrock_log(steps, name, *, streamed=False):
    return [
        {
            "schemaType": "ModelInvocationLog",
            "timestamp": "2026-03-01T10:00:00Z",
            "modelId": "m",
            "requestMetadata": {"session_id": name},
            "input": {"inputBodyJson": {"messages": history}},
            "output": {
                "outputBodyJson": list(_stream(reply)) if streamed else {"output": {"message": reply}}
            },
        }
        for _, history, reply in requests(steps, anthropic if streamed else bedrock)
    ]


def _turn(steps, n):
    return sum(step[0] == "user" for step in steps[: n + 1])


def _time(n, part=0):
    return f"2026-03-01T{10 + n // 60}:{n % 60:02}:{part:02}Z"


def langsmith(steps, name):
    """A trace for each turn, in one thread."""
    runs = []
    for n, history, reply in requests(steps, langchain):
        trace = f"{name}-{_turn(steps, n)}"
        run = {"trace_id": trace, "parent_run_id": trace, "session_id": "project", "start_time": _time(n)}
        llm = {
            "inputs": {"messages": [history]},
            "outputs": {"generations": [[{"text": "", "message": reply}]]},
        }
        runs.append(run | llm | {"id": f"{name}{n}", "run_type": "llm", "name": "ChatModel"})
        if steps[n][0] == "call":
            tool = {"name": steps[n][1], "inputs": steps[n][2], "outputs": {"output": steps[n][3]}}
            runs.append(run | tool | {"id": f"{name}{n}t", "run_type": "tool", "start_time": _time(n, 1)})
        else:
            root = {"id": trace, "parent_run_id": None, "run_type": "chain", "name": "Graph"}
            root |= {"inputs": {"messages": [["user", "…"]]}, "outputs": {"messages": [*history, reply]}}
            runs.append(run | root | {"extra": {"metadata": {"thread_id": name}}})
    return runs


def langfuse(steps, name):
    """A trace for each turn, in one session, each with its observations."""
    traces = {}
    for n, history, reply in requests(steps, chat):
        trace = traces.setdefault(
            _turn(steps, n), {"id": f"{name}{n}", "sessionId": name, "observations": []}
        )
        trace |= {"name": "support", "input": "…", "output": reply["content"]}
        generation = {"id": f"g{n}", "type": "GENERATION", "name": "answer", "startTime": _time(n)}
        definitions = [{"role": "tool", "content": each} for each in TOOLS]
        generation |= {"input": json.dumps([SYSTEM, *history, *definitions]), "output": reply}
        trace["observations"].insert(0, generation)
    return list(traces.values())


def otlp_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": attributes(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [otlp_value(each) for each in value]}}
    return {} if value is None else {"intValue" if isinstance(value, int) else "stringValue": str(value)}


def attributes(fields):
    return [{"key": key, "value": otlp_value(value)} for key, value in fields.items()]


def _ids(trace, n):
    return {"traceId": trace, "spanId": f"s{n}"}


def otlp_span(trace, n, fields):
    span = _ids(trace, n) | {"name": "chat m", "startTimeUnixNano": str((n + 1) * 10**9)}
    span["attributes"] = attributes({"gen_ai.operation.name": "chat"} | fields)
    return {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}


def otlp_attributes(steps, name):
    return [
        otlp_span(
            f"{name}{n}",
            n,
            {
                "gen_ai.conversation.id": name,
                "gen_ai.input.messages": json.dumps(history),
                "gen_ai.output.messages": [reply],
            },
        )
        for n, history, reply in requests(steps, otel)
    ]


def otlp_events(steps, name):
    entries = []
    for n, history, reply in requests(steps, chat):
        events = [
            (f"gen_ai.{each.pop('role')}.message", each | {"id": each.pop("tool_call_id", None)})
            for each in history
        ]
        records = [
            _ids(name, n) | {"eventName": event, "body": otlp_value(body)}
            for event, body in [*events, ("gen_ai.choice", {"index": 0, "message": reply})]
        ]
        entries += [otlp_span(name, n, {}), {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}]
    return entries


def otlp_numbered(steps, name):
    def flat(prefix, messages):
        for n, message in enumerate(messages):
            for m, call in enumerate(message.pop("tool_calls", ())):
                message |= {
                    f"tool_calls.{m}.{k}": v for k, v in {"id": call["id"], **call["function"]}.items()
                }
            yield from ((f"gen_ai.{prefix}.{n}.{key}", value) for key, value in message.items() if value)

    return [
        otlp_span(name, n, dict([*flat("prompt", history), *flat("completion", [reply])]))
        for n, history, reply in requests(steps, chat)
    ]


def _whole(write, key="messages"):
    return lambda steps, _: [{key: write(steps)}]


FORMATS = {
    **{
        each.__name__: _whole(each) for each in (chat, anthropic, bedrock, ai_sdk, ai_sdk_ui, otel, langchain)
    },
    "responses": _whole(responses, "input"),
    "gemini": _whole(gemini, "contents"),
    "bare list": lambda steps, _: [ai_sdk_ui(steps)],
    "bedrock stream": lambda steps, name: bedrock_log(steps, name, streamed=True),
    **{each.__name__: each for each in (chat_pairs, responses_chain, gemini_pairs, bedrock_log)},
    **{each.__name__: each for each in (langsmith, langfuse, otlp_attributes, otlp_events, otlp_numbered)},
}
"""Each gives the entries of a file, from the steps and a name for the conversation."""
