"""Run the models, and lay their results out as tidy rows and as data for charts."""
