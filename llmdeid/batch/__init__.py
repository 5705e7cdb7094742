"""Long runs: cut the input into shards, work through them here, in worker processes or on Ray, and keep a record."""
