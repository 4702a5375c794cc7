"""The operator's page: a thin layer over the functions that the commands call."""
