"""The two papers' tables, recomputed beside the published figures."""
