"""The examples that each rule carries, and what the choice among rules guarantees."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from edge_tts.text.languages import reader_for
from edge_tts.text.normalization.choice import divide
from edge_tts.text.normalization.grammar import Grammar
from edge_tts.text.normalization.rules import Evidence
from edge_tts.text.spoken import spoken_form
from edge_tts.text.types import Sentence

# The rules for addresses serve both languages, and have their examples in English.
RULES = [
    (lang, rule)
    for lang in ("en", "zh")
    for rule in reader_for(lang).rules
    if lang == "en" or not rule.read.__module__.endswith("addresses")
]


def lines_of(rule):
    return [line.strip() for line in rule.examples.strip().splitlines()]


def said_by(rule, text, lang):
    stretches = spoken_form(Sentence(text), lang).stretches
    return [each.spoken.strip() for each in stretches if each.rule.split(",")[0] == rule.name]


@pytest.mark.parametrize(("lang", "rule"), RULES, ids=[f"{lang}-{rule.name}" for lang, rule in RULES])
def test_examples(lang, rule):
    examples = [re.split(" => ?", line) for line in lines_of(rule) if not line.startswith("not: ")]
    counter_examples = [line.removeprefix("not: ") for line in lines_of(rule) if line.startswith("not: ")]
    assert examples
    assert counter_examples
    for text, words in examples:
        assert words in said_by(rule, text, lang), text
    for text in counter_examples:
        assert not said_by(rule, text, lang), text


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_order_of_rules_means_nothing(lang):
    reader = reader_for(lang)
    assert len({rule.name for rule in reader.rules}) == len(reader.rules)
    shuffled = replace(reader, rules=tuple(random.Random(0).sample(reader.rules, len(reader.rules))))
    for text in (line.split(" => ")[0] for rule in reader.rules for line in lines_of(rule)):
        assert shuffled.read(text) == reader.read(text)


def read_with(text, *rules):
    grammar = Grammar(Path(__file__).parent)
    for pattern, evidence, read in rules:
        grammar.rule(pattern, evidence)(read)
    return [stretch.spoken for stretch in divide(text, text, grammar.rules, None)]


def test_a_rule_that_leaves_part_of_its_match_unread_is_passed_over():
    pattern = r"(?P<price>\d+) (?P<code>[A-Z]+)"
    assert read_with("40 LED", (pattern, Evidence.CERTAIN, lambda match: match["price"])) == ["40 LED"]
    assert read_with("40 LED", (pattern, Evidence.PLAIN, lambda match: match["code"] + match["price"])) == [
        "LED40"
    ]


def test_more_evidence_wins_and_then_the_longer_match():
    whole = ("(ab)", Evidence.SHAPE, lambda _: "whole")
    assert read_with("ab", whole, ("([ab])", Evidence.CUE, lambda _: "part")) == ["part", "part"]
    assert read_with("ab", whole, ("([ab])", Evidence.SHAPE, lambda _: "part")) == ["whole"]
