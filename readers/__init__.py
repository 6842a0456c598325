"""Each reader whole: how it reads, what it proposes, and its settings. See `registry`."""
