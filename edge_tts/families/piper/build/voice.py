"""Prepares a voice, and proves on the spot that the cut graphs say what the published one does.

Options: `texts`, lists of ids, the first of them short; `scales`; `speakers`; `int8`, a flavour or None;
`fp16`, true or false.
"""

import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from edge_tts.families.piper.build.anatomy import split_voice
from edge_tts.families.piper.build.calibration import calibrate, largest_value
from edge_tts.families.piper.build.conversion import fold_divisions, time_major
from edge_tts.families.piper.build.decoder import name_features, save_decoder
from edge_tts.families.piper.build.encoder import quickened
from edge_tts.families.piper.build.flow import merge_skips
from edge_tts.families.piper.build.half_precision import LARGEST_VALUE
from edge_tts.families.piper.build.lean_session import LeanSession
from edge_tts.families.piper.build.plan import ENCODER, TILE, TRUNK, Plan, write_plan
from edge_tts.families.piper.build.rendering import Inputs, Prior, Rendering, voice_inputs
from edge_tts.graph.edit import Array, UnsupportedGraphError, load_graph, save_graph

# A wrong cut gives under 50. Rounding alone gives 80 to 100, even between two runs of the published graph
# with different optimisations, and must not cost a voice its streaming.
_SAME_DB = 65
_CHECK_WINDOW_FRAMES = 9


def build(source: Path, target: Path, options: dict[str, Any]) -> None:
    ids = np.array(options["texts"][0], np.int64)
    probe = voice_inputs(ids, (0, 1, 0), options["speakers"] - 1)
    published = _speak_as_published(source, probe)
    try:
        plan = _cut(source, target, options, probe, published)
    except Exception as error:  # whatever an unfamiliar graph trips over, it can still run uncut
        if isinstance(error, OSError | MemoryError) or "bad_alloc" in str(error):
            raise
        shutil.rmtree(target)
        target.mkdir()
        write_plan(target, None, str(error))
    else:
        write_plan(target, plan)


def _speak_as_published(source: Path, probe: Inputs) -> Array:
    try:
        return LeanSession(source)(probe)[0].ravel()
    except Exception as error:  # onnxruntime's errors share no base class
        sys.exit(
            f"it does not run as a Piper voice ({' '.join(f'{error!r}'.split())}). If it is damaged, "
            f"copy it again, or fetch a published one with `edgetts voices pull {source.stem}`."
        )


def _cut(source: Path, target: Path, options: Mapping[str, Any], probe: Inputs, published: Array) -> Plan:
    encoder, decoder = split_voice(load_graph(source))
    decoder = fold_divisions(time_major(decoder))
    name_features(decoder)
    exact = not (options["int8"] or options["fp16"])
    if not exact:
        decoder = merge_skips(decoder)
    save_graph(quickened(encoder, target, exact=exact), target / ENCODER)
    del encoder
    plan = save_decoder(decoder, {}, target)
    _check(target, plan, probe, published)
    if options["int8"]:
        save_decoder(*calibrate(decoder, plan, target, options), target)
    elif not exact and largest_value(decoder, plan, target, options) < LARGEST_VALUE:
        save_decoder(decoder, {}, target, fp16=True)
    return plan


def _check(target: Path, plan: Plan, probe: Inputs, published: Array) -> None:
    prior = Prior(LeanSession(target / ENCODER)(probe), noise_scale=0)
    tile = LeanSession(target / TILE)
    rendering = Rendering(
        plan, prior, LeanSession(target / TRUNK), lambda tiles: [tile(each) for each in tiles]
    )
    starts = range(0, prior.frames, _CHECK_WINDOW_FRAMES)
    windows = [rendering.window(start, min(start + starts.step, prior.frames), tiles=1) for start in starts]
    samples = np.concatenate(windows)
    allowed = np.sum(published**2) * 10 ** (-_SAME_DB / 10)
    if len(samples) != len(published) or not np.sum((samples - published) ** 2) <= allowed:
        raise UnsupportedGraphError("its windows differ from the whole")
