"""Forwards to oat_asp.runtime until the last importer has moved."""

from oat_asp.runtime.society_runtime import SocietyRuntime

__all__ = ["SocietyRuntime"]
