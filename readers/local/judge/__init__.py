"""The half of the local reader that reads any question. See docs/local-reader.md."""
