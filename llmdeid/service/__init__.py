"""A pipeline behind HTTP: `app` has the routes, `gate` admits requests, and `batcher` runs them together."""
