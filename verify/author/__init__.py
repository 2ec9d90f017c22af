"""The Python API in which theorem modules are written."""
