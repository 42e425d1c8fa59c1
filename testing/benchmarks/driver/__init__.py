"""Runs the engine's benchmarks, those in pvpython and their peers, and gathers one table. See __main__.py."""
