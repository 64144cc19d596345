"""The English grammar, to which each module beside this one adds its rules."""

from pathlib import Path

from edge_tts.text.normalization.grammar import Grammar

english = Grammar(Path(__file__).parent)
