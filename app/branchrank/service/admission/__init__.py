"""From a request to accepted work: checks, limits, memory and placement."""
