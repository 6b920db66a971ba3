"""The Python that runs a chapter's cells in the reader's browser.

It needs only the standard library, so the build and the tests use it too.
"""
