"""Files to graphs and their import reports; scores to files."""
