"""The `.tgn` game record. docs/formats.md defines it."""
