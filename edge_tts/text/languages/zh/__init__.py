"""Mandarin Chinese."""

from edge_tts.text.languages import Phrases

PHRASES = Phrases(
    short=("你好，家里准备好了。", "车库的门还没有关上。", "今天晚上天气很冷。"),
    live="洗衣机已经洗好衣服请及时取出来晾干。",
    file="洗衣机已经把衣服洗好了。",
    health_check="系统运行正常，这是一次测试。",
    sound_check="这是一条测试语音。",
)
