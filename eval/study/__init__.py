"""Reruns the Pythia scaling study of Dai et al. (2025) on any corpus. docs/study.md is the manual."""
