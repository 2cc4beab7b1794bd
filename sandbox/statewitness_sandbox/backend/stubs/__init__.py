"""Outside services, such as a payment provider or a mailer. Each request to one is a row."""
