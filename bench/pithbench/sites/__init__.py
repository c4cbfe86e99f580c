"""Site rules: gold from them, and inferring them from labels, votes and repeats."""
