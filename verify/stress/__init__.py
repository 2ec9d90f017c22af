"""Stress tests and the search for witnesses. Floats only propose: every witness is confirmed by the kernel."""

from verify.stress.display import show
from verify.stress.plots import witness_plot
from verify.stress.search import find_witness, has_instance
from verify.stress.trials import Trials, stress

__all__ = ["Trials", "find_witness", "has_instance", "show", "stress", "witness_plot"]
