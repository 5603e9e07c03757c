"""Ways to a fixed point that are faster than plain generations."""
