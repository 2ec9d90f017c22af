"""Stress tests and the search for witnesses. Floats only propose: every witness is confirmed by the kernel."""

from verify.search.stress.display import show
from verify.search.stress.far import far_point
from verify.search.stress.plots import witness_plot
from verify.search.stress.search import find_instance, find_witness
from verify.search.stress.trials import Trials, stress

__all__ = ["Trials", "far_point", "find_instance", "find_witness", "show", "stress", "witness_plot"]
