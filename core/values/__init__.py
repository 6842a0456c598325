"""Values that code reads from a contract's words, and compares. A file for each kind."""
