"""Context lines as records, and the scope that they build."""
