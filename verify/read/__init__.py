"""Documents and context lines to claims. This package imports only `verify.terms`."""

from verify.read.document import read_claim, read_document, read_term
from verify.read.errors import DocumentError, Unreadable

__all__ = ["DocumentError", "Unreadable", "read_claim", "read_document", "read_term"]
