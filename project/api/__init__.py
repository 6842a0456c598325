"""`Project`, written in one file for each subject."""

from corrigenda.project.api.project import Project

__all__ = ["Project"]
