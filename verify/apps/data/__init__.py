"""The theorems on a user's own data: logistic regression on a table."""
