"""Readers, what they learn, and the compiler from a workflow to a graph."""
