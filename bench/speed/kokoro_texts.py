"""The texts of the Kokoro benchmarks. No sentence was used for fitting; some common words were."""

from bench.speed.piper import TEXTS as ENGLISH

_MANDARIN_SENTENCES = [
    "洗衣机已经洗完衣服现在可以拿出来晾了。",
    "门口有一位快递员正在等您签收包裹。",
    "明天上午多云，午饭以后会下一点小雨。",
    "地下车库的大门已经敞开超过二十分钟了。",
    "请您稍等片刻，我们马上为您转接人工客服。",
    "厨房的桌子上放着新鲜的面包和一壶牛奶。",
    "楼上还有一半窗户没关，暴风雨就要来了。",
    "您的火车大约一刻钟以后从二号站台发车。",
]
TEXTS = {
    "en": ENGLISH,
    "zh": {
        "Sentences": _MANDARIN_SENTENCES,
        "One word": ["好的。", "收到。", "晚安。", "可以。"],
        "Paragraph": ["".join(_MANDARIN_SENTENCES[:4])],
    },
}
VOICES = {"en": "af_heart", "zh": "zf_xiaoxiao"}
