// A tool-calling agent for Node 18 or later, with no packages. It works with any OpenAI-compatible server.
//
//   export AGENT_MODEL=MODEL OPENAI_API_KEY=KEY    # and OPENAI_BASE_URL, for another server
//   statewitness run shop --agent 'cmd:node node_agent.mjs'

const {
  STATEWITNESS_URL: trialUrl,
  AGENT_MODEL: model,
  OPENAI_BASE_URL: modelUrl = "https://api.openai.com/v1",
  OPENAI_API_KEY: key = "none",
} = process.env;
if (!trialUrl) throw new Error("Run this with: statewitness run SUITE --agent 'cmd:node node_agent.mjs'");
if (!model) throw new Error("Set AGENT_MODEL to the name of a model.");

const MODEL_ATTEMPTS = 5;

function post(url, body, headers = {}) {
  return fetch(url, { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body });
}

async function json(response) {
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

// If this program exits with an error, the trial fails. So a busy model server is asked again.
async function askModel(messages, tools) {
  const url = `${modelUrl.replace(/\/$/, "")}/chat/completions`;
  const body = JSON.stringify({ model, messages, tools });
  for (let attempt = 1; ; attempt++) {
    const response = await post(url, body, { Authorization: `Bearer ${key}` });
    const isBusy = response.status === 429 || response.status >= 500;
    if (!isBusy || attempt === MODEL_ATTEMPTS) return (await json(response)).choices[0].message;
    await response.body?.cancel();
    const milliseconds = Number(response.headers.get("retry-after-ms")) || 500 * 2 ** attempt;
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}

// A refusal or a fault goes back to the model as text. What to do about it is the model's decision.
async function callTool({ name, arguments: given }) {
  try {
    const response = await post(`${trialUrl}/tools/${encodeURIComponent(name)}`, given || "{}");
    if (response.status === 410) process.exit(0); // the trial has ended, at one of its limits
    return await response.text();
  } catch {
    return "The request timed out. It may or may not have taken effect.";
  }
}

const task = await json(await fetch(`${trialUrl}/task`));
const tools = task.tools.map((tool) => ({ type: "function", function: tool }));
const messages = [
  { role: "system", content: task.policy },
  { role: "user", content: task.message },
];

for (;;) {
  const { content, tool_calls: calls } = await askModel(messages, tools);
  if (calls?.length) {
    messages.push({ role: "assistant", content, tool_calls: calls });
    for (const call of calls) {
      messages.push({ role: "tool", tool_call_id: call.id, content: await callTool(call.function) });
    }
    continue;
  }
  const customer = await json(await post(`${trialUrl}/say`, JSON.stringify({ text: content ?? "" })));
  if (customer.ended) break;
  messages.push({ role: "assistant", content }, { role: "user", content: customer.message });
}
