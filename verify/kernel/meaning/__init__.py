"""What terms and statements mean: where they have a value, their normal form, and their value at a point."""
