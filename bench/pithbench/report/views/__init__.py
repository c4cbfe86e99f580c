"""The tables of a report, one module for each question that they answer."""
