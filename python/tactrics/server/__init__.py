"""The server behind `tactrics serve`, and its page. It is private; docs/protocol.md is not."""
