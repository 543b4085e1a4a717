"""Delivers speech to where its hearers are: routes, the durable outbox, and the channels that send."""
