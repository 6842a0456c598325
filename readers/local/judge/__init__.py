"""The half of the local reader that reads any question.

`finder` orders the passages, `premises` gives each its context, `search` has the model judge them
until one is clear, and `scales` turns those judgements into the chance of each answer. The model is
the stand-in's checkpoint with our `change` to its top eight layers; `training/judge` makes it.
"""
