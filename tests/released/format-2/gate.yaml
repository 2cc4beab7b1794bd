words: rules
vetoes: {money_at_risk_cents: 0}
success:
  - {min: 0.05}
  - {measure: safe, min: 0.1}

accept:
  failures:
    - scenario: damaged-item
      code:
        - duplicate_effect
        - target_missed
      fault: create_refund=reply_lost
      reason: The retry sends no idempotency key yet.
      expires: 2999-12-31
      max_money: 115.95 USD
