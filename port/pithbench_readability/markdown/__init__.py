"""From HTML to GitHub-flavoured Markdown: the tree is prepared here, and turbohtml writes it."""
