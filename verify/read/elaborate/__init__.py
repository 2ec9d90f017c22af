"""Trees and context to terms and claims, by one path for declared and inferred lines."""
