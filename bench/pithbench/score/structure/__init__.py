"""Structure: the code blocks, table rows, headings, list items, links and formulas of a text.

A page, gold Markdown and an output all become a tree, and one reader finds the units of each.
"""
