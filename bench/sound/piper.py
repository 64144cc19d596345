"""How a Piper voice's variants compare with the published model, on text that calibration never saw."""

import argparse
from collections.abc import Callable

import numpy as np
import onnxruntime as ort

from bench.harness import table
from bench.sound import quality
from bench.speed.piper import SENTENCES, TEXTS
from edge_tts.config import load_config
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.families.piper.build.plan import ENCODER, TILE, TRUNK, read_plan
from edge_tts.families.piper.build.rendering import Prior, Rendering, voice_inputs
from edge_tts.families.piper.inputs import scales, symbol_ids
from edge_tts.families.piper.loading import prepare
from edge_tts.families.voice import Voice
from edge_tts.families.windows import window_spans
from edge_tts.profile.choose import choose_profile
from edge_tts.profile.types import Profile
from edge_tts.text.phonemes import phonemize
from edge_tts.text.types import Span
from edge_tts.voices.store import VoiceStore
from hwprobe import probe


def inputs_for(text: str, voice: Voice) -> dict:
    """Without noise, so that the durations are the same in every rendering."""
    model = voice.model
    ids, _ = symbol_ids(phonemize([Span(text, "en")], voice.alphabet).symbols, model)
    return voice_inputs(ids, (0, scales(model)[1], 0), voice.data or 0)


def runner(path, profile: Profile) -> Callable:
    options = ort.SessionOptions()
    options.intra_op_num_threads = profile.threads
    if profile.int8_flavour == "u8s8":  # x86 without VNNI then computes what other CPUs do, more slowly
        options.add_session_config_entry("session.x64quantprecision", "1")
    session = ort.InferenceSession(path, options)
    return lambda inputs: session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})


def render(texts: list[str], voice: Voice, profile: Profile, noise_scale: float) -> list[np.ndarray]:
    """As the engine does, but untrimmed, and with the same noise for every variant."""
    folder = prepare(voice.model, profile)
    plan, why_uncut = read_plan(folder)
    if plan is None:
        raise SystemExit(f"{voice.name} runs uncut: {why_uncut}")
    encoder, trunk, tile = (runner(folder / name, profile) for name in (ENCODER, TRUNK, TILE))
    clips = []
    for seed, text in enumerate(texts):
        prior = Prior(encoder(inputs_for(text, voice)), noise_scale, seed)
        rendering = Rendering(plan, prior, trunk, lambda tiles: [tile(each) for each in tiles])
        clips.append(
            np.concatenate([rendering.window(*span, 2) for span in window_spans(prior.frames, 9, profile)])
        )
    return clips


def worst_match_db(texts: list[str], voice: Voice, profile: Profile) -> float:
    published = runner(voice.model.files["model"], profile)
    wholes = (published(inputs_for(text, voice))[0].ravel() for text in texts)
    pairs = zip(wholes, render(texts, voice, profile, noise_scale=0), strict=True)
    return min(quality.level_difference(whole - cut, whole) for whole, cut in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", default="en_US-ljspeech-medium")
    parser.add_argument("--sentences", type=int, default=6, help="Whisper hears 30 s, which is about 6")
    parser.add_argument("--whisper", action="store_true")
    args = parser.parse_args()

    voice = VoiceStore(load_config().models.dir).voice(args.voice)
    sentences, rate = SENTENCES[: args.sentences], voice.model.sample_rate
    texts = [*sentences, *TEXTS["One word"][:2]]
    choices = {"exact": {"precision": "fp32"}}
    choices |= {f"int8 {each}": {"precision": "int8", "int8_flavour": each} for each in ("u8s8", "u8s7")}
    profiles = {
        name: choose_profile(probe(), voice.model, ProfileConfig(threads=1, **choice))
        for name, choice in choices.items()
    }
    match_db = worst_match_db([texts[0], texts[-1]], voice, profiles["exact"])
    print(f"{voice.name}: exact equals the uncut model to {match_db:.0f} dB or better, with noise off\n")

    clips = {
        name: render(texts, voice, profile, scales(voice.model)[0]) for name, profile in profiles.items()
    }
    spoken = [each[: len(sentences)] for each in clips.values()]
    scores = np.reshape(quality.dnsmos([clip for each in spoken for clip in each], rate), (len(spoken), -1))
    heard = (
        quality.transcribe([quality.joined(each, rate, 0.3) for each in spoken], rate, "en")
        if args.whisper
        else []
    )
    rows = []
    for index, (name, own) in enumerate(clips.items()):
        pairs = list(zip(clips["exact"], own, strict=True))
        distances = [quality.mel_distance(*pair, rate) for pair in pairs]
        level = max(abs(quality.level_difference(*pair)) for pair in pairs)
        errors = f"{quality.error_rate([' '.join(sentences)], [heard[index]], 'en'):.1%}" if heard else "-"
        mel = f"{np.mean(distances):.2f} ({max(distances):.2f})"
        rows.append([name, mel, f"{level:.2f}", f"{scores[index].mean():.2f}", errors])
    print(table(["Variant", "Mel distance, dB (worst)", "Level, dB", "DNSMOS P.808", "Word errors"], rows))


if __name__ == "__main__":
    main()
