"""Types, playbooks, reading documents and splitting them into passages."""
