"""Ranks a contract's passages by their likeness to a question, for the gate and for readers."""
