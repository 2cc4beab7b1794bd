vetoes: {max: 0, money_at_risk_cents: 0}
success:
  - {min: 0.9}
  - {measure: safe, min: 0.9}
