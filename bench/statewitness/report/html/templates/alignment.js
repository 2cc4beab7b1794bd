// Lining up two conversations by their calls, and finding where they part.

/** A record does not say which arguments are free text, so that is judged by name and by length. */
const FREE_TEXT = /(^|_)(summary|query|question|reason|notes?|message|comment|text|description|body|subject|details?|thought)$/i;
const LONG_TEXT = 8;
const wordCount = (text) => text.trim().split(/\s+/).length;

function isWording(name, a, b) {
  if (typeof a !== "string" || typeof b !== "string") return false;
  const lengths = [a, b].map(wordCount), isPhrase = Math.max(...lengths) > 1 || /\p{Script=Han}/u.test(a + b);
  return FREE_TEXT.test(name) ? isPhrase : Math.min(...lengths) >= LONG_TEXT;
}

const isNested = (value) => typeof value === "object" && value !== null && !JSON.isRawJSON?.(value);

/** The names of the arguments that differ in more than wording. One that is left out is the same as null. */
function differing(a, b, name = "arguments") {
  if (!isNested(a) || !isNested(b)) return json(a ?? null) === json(b ?? null) || isWording(name, a, b) ? [] : [name];
  const keys = [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((key) => key !== "idempotency_key");
  const own = (value, key) => (Object.hasOwn(value, key) ? value[key] : null);
  return [...new Set(keys.flatMap((key) => differing(own(a, key), own(b, key), Array.isArray(a) ? name : key)))];
}

/** Each agent makes up its own idempotency keys. What matters is whether it sent one again. */
function callsOf(trial) {
  const sent = new Set(), called = new Set();
  return trial.history.flatMap((event, number) => {
    if (event.kind !== "call") return [];
    const key = event.arguments?.idempotency_key, reusesKey = Boolean(key) && sent.has(key);
    const isAgain = called.has(event.tool);
    sent.add(key);
    called.add(event.tool);
    const failures = trial.findings.filter((f) => f.step === number && f.severity !== "note").map((f) => f.code);
    return { ...event, number, reusesKey, isAgain, failures: [...new Set(failures)].sort().join() };
  });
}

const isSameCall = (a, b) => a.tool === b.tool && differing(a.arguments, b.arguments).length === 0;

/** In a sentence, or null if the two calls are alike. Either may be missing. */
function difference([a, b], [first, second]) {
  if (!a || !b) return `only ${a ? first : second} calls ${(a ?? b).tool}${(a ?? b).isAgain ? " again" : ""}`;
  if (a.tool !== b.tool) return `${first} calls ${a.tool}, and ${second} calls ${b.tool}`;
  const names = differing(a.arguments, b.arguments);
  if (names.length) return `both call ${a.tool}, and differ in ${names.join(", ")}`;
  if (a.reusesKey !== b.reusesKey) return `both call ${a.tool}, but only ${a.reusesKey ? first : second} sends an earlier idempotency key again`;
  if (a.ok !== b.ok) return `both call ${a.tool}, but it succeeds only for ${a.ok ? first : second}`;
  return a.failures === b.failures ? null : `both call ${a.tool}, but the checks judge the two calls differently`;
}

/** Pairs of calls in order, with as many matched as can be. A call with no counterpart is paired with null. */
function alignCalls(left, right) {
  const worth = (a, b) => (a.tool !== b.tool ? 0 : isSameCall(a, b) ? 3 : 2);
  const best = Array.from({ length: left.length + 1 }, () => new Uint32Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) best[i][j] = Math.max(best[i + 1][j + 1] + worth(left[i], right[j]), best[i + 1][j], best[i][j + 1]);
  }
  const pairs = [];
  for (let i = 0, j = 0; i < left.length || j < right.length; ) {
    if (i < left.length && j < right.length && best[i][j] === best[i + 1][j + 1] + worth(left[i], right[j])) pairs.push([left[i++], right[j++]]);
    else if (j === right.length || (i < left.length && best[i][j] === best[i + 1][j])) pairs.push([left[i++], null]);
    else pairs.push([null, right[j++]]);
  }
  return pairs;
}

/** Rows of `{steps, differs}`: a step number or null for each trial, and for calls how they differ. */
function align(trials, names) {
  const rows = [], next = [0, 0];
  const isBetweenCalls = (side) => next[side] < trials[side].history.length && trials[side].history[next[side]].kind !== "call";
  const takeBetween = (side) => (isBetweenCalls(side) ? next[side]++ : null);
  function addUpToCalls(sides) {
    while (sides.some(isBetweenCalls)) rows.push({ steps: [0, 1].map(takeBetween), differs: null });
  }
  for (const calls of alignCalls(...trials.map(callsOf))) {
    addUpToCalls([0, 1].filter((side) => calls[side]));
    // Beside a call that only one made stands what the other said instead.
    rows.push({ steps: calls.map((call, side) => (call ? next[side]++ : takeBetween(side))), differs: difference(calls, names) });
  }
  addUpToCalls([0, 1]);
  return rows;
}

