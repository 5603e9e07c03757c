"""The compiled loops over links, and the form in which they hold vectors."""
