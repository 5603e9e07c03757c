"""The durable truth: records and array files, as blobs on disk or in an object store."""
