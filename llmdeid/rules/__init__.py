"""Finds identifiers by their shape, their captions and the words around them."""

from llmdeid.rules.carry import carry_names
from llmdeid.rules.clinical import clinical_ranges
from llmdeid.rules.recognizer import RuleRecognizer
from llmdeid.rules.site import SiteRules

__all__ = ["RuleRecognizer", "SiteRules", "carry_names", "clinical_ranges"]
