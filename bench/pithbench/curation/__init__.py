"""Looking after corpora: finding their faults, and drafting gold for new ones."""
