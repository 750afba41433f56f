"""Prompts, conversations and scenarios for language models."""
