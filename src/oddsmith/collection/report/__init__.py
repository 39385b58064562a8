"""The wording, tables and charts of `collect`."""

REPORTS = {"Collection": "collections.one", "Collections": "collections.several"}
