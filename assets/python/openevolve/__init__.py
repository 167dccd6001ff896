"""Stands in for the one part of OpenEvolve that evaluators import."""
