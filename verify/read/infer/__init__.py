"""The context lines that a document implies, each with the place that it came from."""
