"""From stored runs to figures, tables, plots and pages."""
