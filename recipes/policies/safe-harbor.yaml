# llmdeid deidentify IN -o OUT --policy safe-harbor
#
# Rewrites what was found as HIPAA's Safe Harbor method asks (45 CFR 164.514(b)(2)). No tool finds everything, so
# review a sample before release.
version: 1

# Surrogates derive from the identifiers that they replace, so everything is tagged, whatever --mode says.
mode: tag

# Only a date's year stays, and not even that if it shows an age over 89.
labels:
  DATE: year

# A keyed pseudonym is a code derived from an identifier: patient_id is dropped, and notes are numbered.
pseudonyms: false
