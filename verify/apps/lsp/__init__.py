"""`verify lsp`: findings in the editor."""
