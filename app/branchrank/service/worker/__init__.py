"""From an id in the queue to a stored outcome."""
