"""What the local reader learns from corrections. See docs/benchmarks.md."""
