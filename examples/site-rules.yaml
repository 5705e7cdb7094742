# llmdeid deidentify notes/ -o clean/ --rules examples/site-rules.yaml
version: 1

# Python regular expressions, in single quotes. A group named `span` is what goes; without one, the whole match does.
patterns:
  - name: tissue-bank
    label: BIOID
    regex: '\bTB/[A-Z]{2}/\d{3}\b'
  - name: locker
    label: IDNUM
    regex: '(?i)\blocker (?P<span>[A-Z]\d{1,2})\b'

# Always removed. Case, accents, spacing and punctuation don't count.
deny:
  HOSPITAL: [The Annexe, NVBH]
  DEPARTMENT: [Kookaburra]
  DOCTOR: [Early Bright]

# Never removed, by rules or by a model. List whole phrases: allowing "Hunter" would also spare Mr Hunter.
allow:
  - Hunter New England protocol
  - Sydney Melanoma Unit criteria
