"""The store, the matrix cache, the queue and the job runner."""
