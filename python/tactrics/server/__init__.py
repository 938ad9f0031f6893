"""The server behind `tactrics serve`, and its page. It is private; docs/code/protocol.md is not."""
