"""Pages. A view gathers and renders; what it shows is worked out elsewhere."""
