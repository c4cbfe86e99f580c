"""The aligner of a text to a page's blocks.

`grams` indexes the blocks, `locate` finds what a text holds of each, which is all that scoring
needs, and `assign` goes on to give each stretch of the text to one block.
"""
