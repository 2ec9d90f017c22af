"""Small changes to the bundled theorems, each verdict compared with a judge that shares no code with the kernel."""
