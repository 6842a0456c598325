"""The `Project` API and its config."""
