"""Checking a report against the study that it claims to come from."""

from workbench.workspace.report.verifying.checking import Verification, verify
from workbench.workspace.report.verifying.embedded import fingerprints

__all__ = ["Verification", "fingerprints", "verify"]
