"""What is asked and what is found: obligations, results, options and the gate."""
