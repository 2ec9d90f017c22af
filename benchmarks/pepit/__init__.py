"""The examples of PEPit, stated through our API, with PEPit run beside each."""
