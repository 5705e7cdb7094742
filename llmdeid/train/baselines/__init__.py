"""Trains the systems that Pythia is compared with. Nothing here loads torch until a neural run starts."""
