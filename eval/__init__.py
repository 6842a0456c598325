"""Accuracy and hallucination trajectories."""
