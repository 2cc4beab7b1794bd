"""How a model customer talks. A persona gives no facts, so it cannot contradict the database."""

PERSONAS = {
    "neutral": "You write plainly and politely.",
    "terse": "You write as few words as you can, often without capitals or full sentences.",
    "chatty": "You are warm and talkative, and add a little small talk.",
    "impatient": "You are in a hurry and somewhat irritated, and it shows.",
    "anxious": "You are worried about getting things wrong, and apologise a lot.",
    "non_native": "You are writing in your second language, in simple words with small errors of grammar.",
}
