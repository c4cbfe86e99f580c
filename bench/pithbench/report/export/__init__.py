"""A report as data, files, pages and plots."""
