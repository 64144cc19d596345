"""The Chinese grammar, to which each module beside this one adds its rules. They see Simplified text."""

from pathlib import Path

from edge_tts.text.normalization.grammar import Grammar

chinese = Grammar(Path(__file__).parent)
chinese.define(HAN="[\u4e00-\u9fff]", CLAUSE="[^，。；,;]", IS="[是为：:]")
chinese.define(NUMERAL=r"[\d零一二两三四五六七八九十]", WEEKDAY=r"(?:周|星期|礼拜)[一二三四五六日天1-7]")
chinese.define(SCALE=r"[多余]?[百千]?[万亿]{1,2}|[百千](?![克瓦米卡分焦])")
