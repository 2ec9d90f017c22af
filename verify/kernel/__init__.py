"""Exact checks of certificates and witnesses. Only this package makes a claim `proved` or `refuted`."""
