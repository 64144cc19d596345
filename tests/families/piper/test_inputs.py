import dataclasses

import pytest

from edge_tts.errors import ModelError
from edge_tts.families.piper.inputs import scales, symbol_ids
from edge_tts.voices.store import VoiceStore
from tests.support.tiny_piper import write_tiny_piper


def model_of(folder, name="en_US-tiny-low", phoneme_type="espeak", **settings):
    write_tiny_piper(folder, name, phoneme_type=phoneme_type)
    model = VoiceStore(folder).voice(name).model
    return dataclasses.replace(model, settings={**model.settings, **settings})


def spelt(symbols, model):
    ids, edges = symbol_ids(symbols, model)
    names = {each: symbol for symbol, (each,) in model.symbol_ids.items()}
    return " ".join(names[each] for each in ids), edges.tolist()


def test_espeak_pads_everything_but_the_end(tmp_path):
    assert spelt("hˈa.", model_of(tmp_path)) == ("^ _ h _ ˈ _ a _ . _ $", [2, 4, 6, 8, 10])


def test_pinyin_pads_syllables_and_punctuation(tmp_path):
    model = model_of(tmp_path, "zh_CN-tiny-low", "pinyin")
    assert spelt(["zh", "ong", "1", "Ø", "ai", "4", "。"], model)[0] == "^ zh ong 1 _ Ø ai 4 _ 。 _ $"


def test_the_phoneme_map_replaces_symbols_and_keeps_their_edges(tmp_path):
    model = model_of(tmp_path, phoneme_map={"c": ["k", "s"], "b": []})
    assert spelt("abc", model) == ("^ _ a _ k _ s _ $", [2, 4, 4, 8])


def test_a_listed_vowel_cluster_is_one_id(tmp_path):
    model = model_of(tmp_path, vowel_clusters=[["a", "ɪ"], ["o", "ʊ"]])
    model = dataclasses.replace(model, symbol_ids={**model.symbol_ids, "aɪ": (250,)})
    assert spelt("haɪoʊ", model) == ("^ _ h _ aɪ _ o _ ʊ _ $", [2, 4, 6, 6, 8, 10])


def test_a_table_without_end_marks_is_refused(tmp_path):
    with pytest.raises(ModelError, match=r"onnx\.json lacks \^ and \$"):
        symbol_ids("a", dataclasses.replace(model_of(tmp_path), symbol_ids={"_": (0,), "a": (5,)}))


def test_speed_divides_the_voices_own_length(tmp_path):
    assert scales(model_of(tmp_path, inference={"length_scale": 1.5}), speed=2) == (0.667, 0.75, 0.8)


@pytest.mark.parametrize("inference", [{"length_scale": 0}, {"noise_w": "loud"}, {"noise_scale": None}, [1]])
def test_unusable_scales_are_refused(tmp_path, inference):
    with pytest.raises(ModelError, match=r'"inference" in .*onnx\.json'):
        scales(model_of(tmp_path, inference=inference))
