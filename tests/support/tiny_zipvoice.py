"""Graphs with ZipVoice's published inputs and outputs, whose sound shows what they were given.

Each of the 100 features becomes the amplitude of one steady tone, which `features_heard` reads back.
"""

import numpy as np
import onnx
import soundfile
from onnx import numpy_helper

from edge_tts.families.zipvoice.layout import GRAPHS, TOKENS, VOCODER
from edge_tts.text.languages.zh.syllables import SYLLABLES, split_syllable

RATE, BANDS = 24_000, 100
TRANSCRIPT = "The kettle has boiled, so come and have some tea."

_PARTS = [split_syllable(f"{each}1") for each in sorted(SYLLABLES)]
VOCABULARY = list(
    dict.fromkeys(
        [
            *"_ !,.:;?abdefhijklmnopstuvwxzæðŋɐɑɔəɚɛɜɡɪɹɾʃʊʌʒʔˈˌːθᵻ\u0329",
            *(f"{initial}0" for initial, _, _ in _PARTS if initial),
            *(f"{final}{tone}" for _, final, _ in _PARTS for tone in "12345"),
        ]
    )
)
PER_TOKEN = 0.01  # the feature that stands for id 1

_BINS = 8 + 4 * np.arange(BANDS)  # these turn a whole number of times in a hop, so their tones are steady
_AMPLITUDE = 0.004  # of a feature of 1
_SHOWN = {
    "tokens": "shown = Identity(text_condition)",
    # Backwards, so that the clip's frames lie where the speech is taken from.
    "clip": "back = Slice(speech_condition, minus_one, far_back, one, minus_one) shown = Add(back, two)",
    "times": "turns = Mul(t, bands) wave = Cos(turns) shown = Add(wave, two)",
    "guidance": "shown = Identity(guidance_scale)",
    "vocoder": "shown = Identity(two)",
}


def write_tiny_zipvoice(
    folder, shows="times", variants=("exact", "int8"), sherpa=False, vocoder_in=None, noise=0.05
):
    """`noise` is what is left of the sampler's own. The int8 files make features of half the size."""
    folder.mkdir(parents=True, exist_ok=True)
    for variant in variants:
        encoder, decoder = GRAPHS[variant][sherpa]
        onnx.save(_encoder(), folder / encoder)
        onnx.save(_decoder(shows, (1 if variant == "exact" else 0.5) / noise), folder / decoder)
    onnx.save(_vocoder(noise, hisses=shows == "vocoder"), (vocoder_in or folder) / VOCODER)
    (folder / TOKENS).write_text("".join(f"{token}\t{at}\n" for at, token in enumerate(VOCABULARY)), "utf-8")
    return folder


def recording(seconds=3.0, rate=RATE, level=0.1):
    """A hum that glides and swells, over a little hiss."""
    time = np.arange(round(seconds * rate)) / rate
    hum = sum(np.sin(2 * np.pi * each * (130 * time + 4 * time**2)) / each for each in range(1, 12))
    hiss = np.random.default_rng(1).standard_normal(len(time)) / 50
    return (level * (hum * (1 + np.sin(2 * np.pi * 4 * time) / 2) + hiss)).astype(np.float32)


def write_recording(path, seconds=3.0, rate=RATE, level=0.1):
    soundfile.write(path, recording(seconds, rate, level), rate)
    return path


def features_heard(samples):
    """Those in the middle of a steady sound."""
    middle = len(samples) // 2
    return np.abs(np.fft.rfft(samples[middle - 512 : middle + 512]))[_BINS] / 512 / _AMPLITUDE


def tokens_heard(samples):
    """The clip's and then the text's, 100 at most."""
    return [
        VOCABULARY[number] for number in np.rint(features_heard(samples) / PER_TOKEN).astype(int) if number
    ]


def _encoder():
    """Its length is worked out as in the published graph."""
    return _model(
        """(int64[1, T] tokens, int64[1, P] prompt_tokens, int64 prompt_features_len, float speed)
        => (float[1, F, 100] text_condition) {
            both = Concat<axis = 1>(prompt_tokens, tokens)
            count = Size(both) prompt_count = Size(prompt_tokens)
            n = Cast<to = 1>(count) p = Cast<to = 1>(prompt_count) known = Cast<to = 1>(prompt_features_len)
            pace = Div(known, p) unhurried = Mul(pace, n) hurried = Div(unhurried, speed)
            whole = Ceil(hurried) frames = Cast<to = 7>(whole) length = Reshape(frames, one)
            shape = Concat<axis = 0>(one, length, width)
            padded = Concat<axis = 1>(both, padding) first = Slice(padded, zero, width, one)
            ids = Cast<to = 1>(first) row = Mul(ids, per_token)
            text_condition = Expand(row, shape)
        }""",
        zero=[0],
        one=[1],
        width=[BANDS],
        padding=np.zeros((1, BANDS), np.int64),
        per_token=np.float32(PER_TOKEN),
    )


def _decoder(shows, gain):
    return _model(
        f"""(float t, float[1, F, 100] x, float[1, F, 100] text_condition, float[1, F, 100] speech_condition,
        float guidance_scale) => (float[1, F, 100] v) {{
            {_SHOWN[shows]} large = Mul(shown, gain) shape = Shape(x) v = Expand(large, shape)
        }}""",
        one=[1],
        minus_one=[-1],
        far_back=[-(1 << 30)],
        two=np.float32(2),
        bands=np.arange(BANDS, dtype=np.float32),
        gain=np.float32(gain),
    )


def _vocoder(scale, hisses):
    """With `hisses`, every bin sounds, and its phase moves from frame to frame."""
    spread = np.full((513, BANDS), 0.01 if hisses else 0, np.float32)
    spread[_BINS, np.arange(BANDS)] = 1
    random = np.random.default_rng(2)
    model = _model(
        """(float[1, 100, F] mels) => (float[1, 513, F] mag, float[1, 513, F] x, float[1, 513, F] y) {
            mag = MatMul(spread, mels) shape = Shape(mag)
            ones = ConstantOfShape<value = float[1] {1}>(shape) frame = CumSum(ones, time_axis)
            turned = Mul(frame, drift) phase = Add(turned, start) x = Cos(phase) y = Sin(phase)
        }""",
        # Mels are ten times the features, and the overlapping windows gain a third.
        spread=spread * np.float32(scale * _AMPLITUDE * 512 / 10 * 0.75),
        time_axis=2,
        start=random.uniform(0, 6, (513, 1)).astype(np.float32),
        drift=random.uniform(0, hisses, (513, 1)).astype(np.float32),
    )
    onnx.helper.set_model_props(model, {"model_type": "vocos", "sample_rate": str(RATE)})
    return model


def _model(graph, **constants):
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 13]> g {graph}')
    used = {name for node in model.graph.node for name in node.input}
    model.graph.initializer.extend(
        numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items() if name in used
    )
    return model
