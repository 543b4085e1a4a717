"""Members in different processes, with NATS JetStream as their mailboxes. Needs the `nats` extra."""
