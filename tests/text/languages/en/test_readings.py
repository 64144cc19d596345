import re

import pytest

from edge_tts.text.languages.en.readings import dictionary, homographs
from edge_tts.text.phonemes import espeak, phonemize
from edge_tts.text.types import Span
from tests.support.alphabets import KOKORO, kokoro_alphabet

CASES = """
*Close* the door. | klˈOz
The car is *close*. | klˈOs
The garage door will *close* in ten seconds. | klˈOz
The blinds failed to *close*. | klˈOz
Someone is *close* to the front door. | klˈOs
That was a *close* call. | klˈOs
The shops *close* at nine. | klˈOz
The storm is getting very *close*. | klˈOs
Keep your phone *close*. | klˈOs
Did the gate *close*? | klˈOz
The camera is *live*. | lˈIv
Showing the *live* feed. | lˈIv
Press zero for a *live* agent. | lˈIv
Where do you *live*? | lˈɪv
Four people *live* here. | lˈɪv
She *lives* next door. | lˈɪvz
Smoke alarms save *lives*. | lˈIvz
Please *read* the meter. | ɹˈid
The meter was *read* yesterday. | ɹˈɛd
You have not *read* this message. | ɹˈɛd
Marked as *read*. | ɹˈɛd
The sensor *read* twenty degrees. | ɹˈɛd
Unable to *read* the card. | ɹˈid
Shall I *read* it again? | ɹˈid
Disk *read* error. | ɹˈid
Strong *wind* is expected. | wˈɪnd
The awning closed due to *wind*. | wˈɪnd
*Wind* speed is ten knots. | wˈɪnd
*Wind* up to forty miles an hour. | wˈɪnd
Time to *wind* down. | wˈInd
*Wind* the clock. | wˈInd
*Record* your message after the tone. | ɹᵻkˈɔɹd
Press one to *record* a greeting. | ɹᵻkˈɔɹd
That is a new *record*. | ɹˈɛkəɹd
*Record* high temperatures today. | ɹˈɛkəɹd
The camera *records* all motion. | ɹᵻkˈɔɹdz
*Use* the side door. | jˈuz
The bathroom is in *use*. | jˈus
Energy *use* is high today. | jˈus
Your water *use* this month went up. | jˈus
The lights *use* ten watts. | jˈuz
Do not *use* water. | jˈuz
*Lead* levels are safe. | lˈɛd
The home team is in the *lead*. | lˈid
Please *present* your card. | pɹᵻzˈɛnt
Nobody is *present*. | pɹˈɛzənt
Playback will *resume* shortly. | ɹᵻzˈum
An *object* is blocking the door. | ˈɑbʤɛkt
Air quality is *moderate*. | mˈɑdəɹət
Take a *bow*. | bˈW
The pipe has a *minute* leak. | mInˈut
Wait one *minute*. | mˈɪnɪt
The train to *Reading* is late. | ɹˈɛdɪŋ
A sales *associate* will help. | əsˈOsiət
Check the *import* duty. | ˈɪmpɔɹt
It is *refuse* collection day. | ɹˈɛfjus
*Joaquin* is here. | wˌɑkˈin
*Qing* is here. | ʧˈɪŋ
Fly to *Shenzhen*. | ʃˌʌnʤˈʌn
Add *quinoa*. | kˈinwɑ
Your *husband* called. | hˈʌzbənd
The *acquisition* closed. | ˌækwəzˈɪʃən
Check your *email*. | ˈimAl
Your *USPS* parcel arrived. | jˌuˌɛspˌiˈɛs
THE *ARTS* CENTRE | ˈɑɹts
E equals *mc* squared. | ˌɛmsˈi
Plug in the *USB* cable. | jˌuˌɛsbˈi
Both *TVs* are off. | tˌivˈiz
The *LED* is red. | ˌɛlˌidˈi
Enter your *PIN*. | pˈɪn
Fetch the *AED*. | ˌAˌidˈi
The light is *OFF*. | ˈɔf
FIRE ALARM, *IT* IS NOT A DRILL | ɪT
THIS IS *A* DRILL | ɐ
Call *IT* support. | ˌItˈi
*A* door is open. | ɐ
Zone *A* is open. | ˈA
*A* M or P M? | ˈA
Your *I* D please. | ˈI
*ESPHome* is offline. | ˌiˌɛspˈi hˈOm
打开*APP*查看 | ˌApˌipˈi
请到*A*区 | ˈA
"""


def sounds_of(marked, alphabet=KOKORO):
    target = re.search(r"\*(.+)\*", marked)[1]
    phonemes = phonemize([Span(marked.replace("*", ""), "en")], alphabet)
    word = next(word for word in phonemes.words if word.text == target)
    return "".join(phonemes.symbols[word.start : word.end])


@pytest.mark.parametrize(("marked", "expected"), [line.split(" | ") for line in CASES.strip().splitlines()])
def test_a_word_sounds_as_its_role_requires(marked, expected):
    assert sounds_of(marked) == expected


def test_each_homograph_has_two_different_sounds():
    for word, homograph in homographs.table().items():
        first, second = (espeak.read(f"[[{sounds}]]", "en-us") for sounds in homograph.sounds)
        assert len(first) == len(second) == 1, word
        assert first != second, word


def test_the_dictionary_is_searched_in_place():
    assert dictionary.entries("reading") == [["R", "IY1", "D", "IH0", "NG"], ["R", "EH1", "D", "IH0", "NG"]]
    assert dictionary.entries("zywicki")
    assert not any(map(dictionary.entries, ["", "readin g", "zzzzzz", "é"]))


def test_the_voice_decides_the_accent():
    british = kokoro_alphabet("en-gb")
    assert [sounds_of("a *record*", british), sounds_of("gate *Z*", british)] == ["ɹˈɛkɔːd", "zˈɛd"]
    assert sounds_of("gate *Z*") == "zˈi"
