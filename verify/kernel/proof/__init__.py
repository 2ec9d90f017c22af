"""The checks that make verdicts: of a certificate, and of a witness."""
