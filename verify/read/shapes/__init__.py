"""The shapes that nobody declared, from the constraints that their use puts on them."""
