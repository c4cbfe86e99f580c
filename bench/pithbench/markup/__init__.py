"""How the suite itself reads HTML. It borrows no code or limit from an extractor."""
