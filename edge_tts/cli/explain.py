"""`edgetts explain`: each stage of reading a text, sentence by sentence."""

import argparse
import logging
import sys
from collections.abc import Iterator
from typing import Any

from edge_tts.cli.options import add_json_flag, print_json
from edge_tts.config import Config, load_config
from edge_tts.decoding import decode_text
from edge_tts.errors import ModelError, VoiceError
from edge_tts.request import check_text, locale_of
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions
from edge_tts.text.cleanup import readable
from edge_tts.text.lexicon import Lexicon
from edge_tts.text.whole import read_sentences

log = logging.getLogger(__name__)

Stages = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", nargs="+", help="the text, or - for standard input")
    parser.add_argument("--voice", metavar="V", help="the voice whose phonemes are shown")
    parser.add_argument("--lang", metavar="L", help="en, en-GB, zh or auto")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    text = (
        decode_text(sys.stdin.buffer.read(), "Standard input") if args.text == ["-"] else " ".join(args.text)
    )
    check_text(text)
    sentences = _explain(
        load_config(args.config), text, SynthesisOptions(voice=args.voice, lang=locale_of(args.lang))
    )
    if args.json:
        print_json(sentences)
    else:
        blocks = ("\n".join(f"{label:<13}{value}" for label, value in _lines(each)) for each in sentences)
        print("\n\n".join(blocks))
    return 0


def _explain(config: Config, text: str, options: SynthesisOptions) -> list[Stages]:
    try:
        with Runtime(config) as runtime:
            return runtime.explain(text, options)
    except (VoiceError, ModelError) as error:
        if options.voice is not None:
            raise
        log.warning("Phonemes are not shown. %s", error)
    return [
        {
            "text": sentence.text,
            "spoken": spoken.text,
            "spans": [{"text": span.text, "lang": span.lang} for span in spoken.spans],
            "parts": [],
            "unpronounced": list(spoken.unpronounced),
            **spoken.account(),
        }
        for sentence, _, spoken in read_sentences(text, options.lang, Lexicon(config.lexicon_path))
    ]


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _change(stretch: dict[str, str]) -> str:
    written, spoken = _printable(stretch["written"].strip(" ")), _printable(stretch["spoken"].strip())
    result = "" if spoken == written else f" → {spoken or '(silent)'}"
    return f"{written}{result}  [{stretch['rule']}]"


def _lines(stages: Stages) -> Iterator[tuple[str, str]]:
    written, cleaned = " ".join(stages["text"].split()), readable(stages["text"])
    yield "written", _printable(written)
    for edit in stages["edits"]:
        yield "edit", _change(edit)
    if cleaned != written:
        yield "cleaned", cleaned
    for stretch in stages["stretches"]:
        if stretch["written"].strip():
            yield "read", _change(stretch)
    yield "spoken", stages["spoken"] or "(nothing)"
    if len({span["lang"] for span in stages["spans"]}) > 1:
        yield "languages", " ".join(f"{span['lang']}[{span['text'].strip()}]" for span in stages["spans"])
    elif stages["spans"]:
        yield "language", stages["spans"][0]["lang"]
    for part in stages["parts"]:
        yield "phonemes", f"{part['phonemes']}  ({part['voice']})"
    if stages["unpronounced"]:
        yield "unpronounced", " ".join(stages["unpronounced"])
