import numpy as np
import pytest
import soundfile

from edge_tts.audio.chimes import Chimes
from edge_tts.errors import InputError


@pytest.mark.parametrize("name", ["ding", "doorbell", "success", "warning", "alarm"])
@pytest.mark.parametrize("rate", [16000, 22050, 24000])
def test_built_in_chimes_are_heard_at_once_and_do_not_click(name, rate):
    sound = Chimes(None).sound(name, rate)[0]
    assert sound.dtype == np.float32
    assert sound[0] == sound[-1] == 0
    assert np.abs(sound[: rate // 100]).max() > 0.2
    assert np.abs(sound).max() <= 0.5


def test_only_sound_files_inside_the_folder_can_be_named(tmp_path, caplog):
    folder = tmp_path / "chimes"
    folder.mkdir()
    for path in (folder / "门铃.WAV", folder / "ding.flac", tmp_path / "outside.wav"):
        soundfile.write(path, np.full(4000, 0.25), 8000)
    soundfile.write(folder / "long.wav", np.zeros(16 * 8000), 8000)
    (folder / "broken.wav").write_text("not sound")
    chimes = Chimes(folder)
    for name in ("门铃", "ding"):
        chimes.check(name)
        assert np.median(chimes.sound(name, 16000)[0]) == pytest.approx(0.25, abs=0.01)
    for name in ("../outside", str(tmp_path / "outside.wav"), "门铃.WAV", "long", "broken"):
        with pytest.raises(InputError, match="Choose from"):
            chimes.check(name)
    assert "broken.wav" in caplog.text
    assert "long.wav" in caplog.text
