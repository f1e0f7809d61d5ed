"""Tests wait for a condition, never for a time. Only one that fails waits as long as this."""

CEILING_SECONDS = 300
