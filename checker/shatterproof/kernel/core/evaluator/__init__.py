"""What a term means, given the facts."""
