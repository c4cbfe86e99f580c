"""The released address of `write_plots`."""

from pithbench.report.export.plots import write_plots as write_plots
