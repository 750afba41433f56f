"""The audit's messages: on the items, and on the BenchRisk questions."""
