"""Another machine's Wyoming server, as a family whose voices do not run here."""
