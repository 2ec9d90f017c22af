"""What users run: the command line, recheck, the pytest plugin, and the checks on code and data."""
