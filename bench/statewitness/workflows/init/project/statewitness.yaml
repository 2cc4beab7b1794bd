default_agent: mine
# reader: "openai:MODEL"   # a model that reads what the agent says
agents:
  mine: {spec: "python:agent.py:agent"}
  # A model behind any OpenAI-compatible server. Run it with --agent local.
  # local: {model: "openai:MODEL", url: "http://127.0.0.1:8000/v1"}
