"""Drafts as people have them: chapters, folders, archives and notebooks."""
