"""Turns verdicts into evidence: scores, references, intervals, gate, benchmark, reports."""
