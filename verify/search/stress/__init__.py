"""Stress tests and the search for witnesses. Floats only propose: every witness is confirmed by the kernel."""

from verify.search.stress.display import show
from verify.search.stress.plots import witness_plot
from verify.search.stress.search import find_witness, has_instance
from verify.search.stress.trials import Trials, stress

__all__ = ["Trials", "find_witness", "has_instance", "show", "stress", "witness_plot"]
