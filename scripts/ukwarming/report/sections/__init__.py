"""The report after its first page: a module for each section, empty if it does not apply."""
