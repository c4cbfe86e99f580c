"""The released address of `write_html`."""

from pithbench.report.export.html import write_html as write_html
