"""Rewrites a note's spans as surrogates, tags or masks. Everything derives from the key and the patient."""

from llmdeid.surrogates.key import Key
from llmdeid.surrogates.policy import Policy
from llmdeid.surrogates.rewriter import Rewriter

__all__ = ["Key", "Policy", "Rewriter"]
