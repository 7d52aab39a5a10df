"""Modules that follow a stage and keep its points."""
