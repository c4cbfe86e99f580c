"""What to fix first: lost and leaked text, grouped by what its markup has in common.

`traits` reads a page's markup, `faults` finds an output's wrong words in it, `grouping` chooses
the traits that explain them, and `gathering` does all that for a report's runs.
"""
