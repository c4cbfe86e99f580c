"""An extractor's outputs as documents for a search index. docs/documents.md describes them."""

DEFAULT_SPEC = "readability"
#: What to tell a user whose Markdown is not the extractor's own, by `Handshake.markdown_from`.
MARKDOWN_FROM = {
    "html": "{} writes no Markdown: this is its HTML through the shared converter",
    "text": "{} writes neither Markdown nor HTML: this is its plain text",
}
