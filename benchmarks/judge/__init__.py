"""An independent judge of claims. It shares the classes of terms with the checker, and no rule or record."""
