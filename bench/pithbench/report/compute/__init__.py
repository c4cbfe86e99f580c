"""From stored counts to the figures of a report."""
