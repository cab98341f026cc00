"""A module for each table of docs/speed.md. Its jobs() makes the inputs that are missing, and yields the rows to time."""
