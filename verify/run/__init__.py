"""From paths to results: settings, loading, the order of lemmas, worker processes and the cache."""
