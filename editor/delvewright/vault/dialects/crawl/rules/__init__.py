"""The lint rules of Crawl's maps."""
