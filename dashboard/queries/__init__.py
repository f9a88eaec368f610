"""What the pages and the API show, worked out from the models."""
