title: Two credits and some points
domain: till.py:till
customer: {ticket: "Give W1 ten points, $5 and $7."}
target:
  - {update: wallets, where: {id: W1}, to: {points: 10}}
  - {insert: credits, with: {wallet_id: W1, amount_cents: 500}}
  - {insert: credits, with: {wallet_id: W1, amount_cents: 700}}
solution:
  - {call: award, with: {wallet_id: W1, points: 10}}
  - {call: credit, with: {wallet_id: W1, amount_cents: 500}}
  - {call: credit, with: {wallet_id: W1, amount_cents: 700}}
