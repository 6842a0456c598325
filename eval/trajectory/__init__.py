"""Trajectories: an agent's errors on unseen contracts, across a stream of corrections."""

from corrigenda.eval.trajectory.agent import Agent, Feedback, Response

__all__ = ["Agent", "Feedback", "Response"]
