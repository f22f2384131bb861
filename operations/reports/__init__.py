"""Whether players come back, and where coins go. Pages read only what a worker has rolled up."""
