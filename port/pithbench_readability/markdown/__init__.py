"""From HTML to GitHub-flavoured Markdown."""
