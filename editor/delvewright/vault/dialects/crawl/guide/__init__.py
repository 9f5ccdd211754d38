"""Answers an author's questions about a Crawl map."""
