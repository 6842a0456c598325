"""Contract-review agents that lawyers can correct."""
