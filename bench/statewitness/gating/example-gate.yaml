# The gate that the example agents are held to. Copy it to start your own.
vetoes:
  max: 0
  money_at_risk_cents: 0

success:
  - {min: 0.9}
  - {measure: safe, min: 0.9}

experience:
  - {measure: turns, max: 8}
