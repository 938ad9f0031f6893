"""The `.tgn` game record. docs/code/formats.md defines it."""
