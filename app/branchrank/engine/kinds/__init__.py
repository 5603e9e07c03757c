"""A module for each job kind."""
