"""The merge rule, which the command and the site share.

Its result depends on the files alone, and not on their order, on repeats, or on how they were divided into uploads and
batches. docs/architecture.md states the rule, and where the time of arrival has to decide.
"""
