"""Fit models of pith to gold."""
