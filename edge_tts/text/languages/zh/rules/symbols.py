"""Signs, the keys of a telephone, and the states that Home Assistant reports in English."""

from edge_tts.text.languages.zh.rules.cues import in_algebra, measure_word_follows
from edge_tts.text.languages.zh.rules.grammar import chinese
from edge_tts.text.languages.zh.rules.numbers import count, number, unit_name
from edge_tts.text.normalization.rules import Evidence, Match, any_of

_COMPARISONS, _SYMBOLS = chinese.table("comparisons"), chinese.table("symbols")
_STATES = {state.replace(" ", "_"): words for state, words in chinese.table("states").items()}
_PLAIN_STATES = chinese.table("plain_states")
_EVERYDAY_STATES = chinese.words("everyday_states")

_key_precedes = chinese.before('[按拨入加以用带标]下?打?[“"]?|[*#\\d和或]')
_key_follows = chinese.after('[”"]?[键号]|结束|表示|\\d+#')
_value_follows = chinese.after(r"[-¥$]?\.?\d|[a-z]\b")
_value_precedes = chinese.before(r"[\d%C度元]")
_factor_precedes = chinese.before(r"\d(?: ?(?-i:{UNIT})|[kw万]|{MEASURE}|{pack_words}|[)）])?")
_variable_precedes = chinese.before(r"(?<![A-Za-z_])(?-i:[a-z]|ab|xy)|[)²³]")
_variable_follows = chinese.after(r"\d*(?-i:[a-z]|ab|xy)\b|\(")
_index_precedes = chinese.before(r"(?<![\w./-])(?-i:\d*n)")
_offset_follows = chinese.after(r"\d\d?(?![\w号楼区座栋室])")
_count_follows = chinese.after(r"\d{1,3}(?![\d#*：:])")
_keypad_precedes = chinese.before(r"[按拨入]打?[*#\d]*")
_lab_test_precedes = chinese.before("{about_lab_tests}(?:(?![按点]){CLAUSE}){0,6}[(（]")
_about_menus = chinese.near("设置|菜单|点击|选择|打开|进入|选项")
_state_is_due = chinese.before("[是为：:，]|{about_states}{CLAUSE}{0,8}")
_about_words = chinese.near("{about_words}")


@chinese.rule(r"(?P<key>[*#])(号?)", Evidence.PLAIN)
def _key(match: Match) -> str | None:
    """按#号键 => 井号
    not: 价格*仅供参考
    """
    is_key = match[0].endswith("号") or _key_precedes(match) or _key_follows(match)
    return (
        ("星号" if match["key"] == "*" else "井号") if is_key or match.text.strip(" 。") == match[0] else None
    )


@chinese.rule(r"(?<![-=]){comparisons}", Evidence.SHAPE)
def _comparison(match: Match) -> str | None:
    """≥100万 => 大于等于
    设置 > 设备 => ，
    not: <通知>
    """
    is_spaced = match.text[match.start - 1 : match.end + 1] == f" {match[0]} "
    if _value_follows(match) or match[0] not in "<>" or (is_spaced and match[0] == "<"):
        return _COMPARISONS[match[0]]
    return "，" if is_spaced or (match[0] == ">" and _about_menus(match)) else None


@chinese.rule(r" ?(→|->|=>) ?", Evidence.SHAPE)
def _arrow(match: Match) -> str:
    """20→25 => 到
    设置→设备 => ，
    not: 5>3
    """
    is_a_change = _value_precedes(match) and _value_follows(match)
    is_one_step = sum(map(match.text.count, ("→", "->", "=>"))) == 1 and not _about_menus(match)
    return "到" if is_a_change or (is_one_step and 0 < match.start < match.end < len(match.text)) else "，"


@chinese.rule(r"{symbols}", Evidence.PLAIN)
def _symbol(match: Match) -> str:
    """门锁：❌ => 否
    R&D => and
    not: 5%
    """
    before = match.lead[-1:]
    return " and " if match[0] == "&" and before.isascii() and before.isalpha() else _SYMBOLS[match[0]]


@chinese.rule(r"(?<=[(（])(?:[-–]|\+{1,4})(?=[)）])", Evidence.SHAPE)
def _sign_in_brackets(match: Match) -> str:
    """表面抗原(-) => 阴性
    尿蛋白（++） => 两个加号
    按(-)调低 => 减号
    not: (-3)
    """
    signs = match[0]
    if len(signs) > 1:
        return f"{count(str(len(signs)))}个加号"
    if _lab_test_precedes(match) and not _key_follows(match):
        return "阳性" if signs == "+" else "阴性"
    return "加号" if signs == "+" else "减号"


@chinese.rule(r"(?<=\S) ?(?P<sign>[x×*]) ?(?=\d)", Evidence.SHAPE)
def _times(match: Match) -> str | None:
    """55*40cm => 乘
    鸡蛋x2 => 乘
    3层*120抽*18包 => 乘
    not: 拨打*100#
    """
    is_a_count = (match["sign"] != "*" or _count_follows(match)) and not match.text[match.start - 1].isascii()
    return "乘" if (_factor_precedes(match) or is_a_count) and not _keypad_precedes(match) else None


@chinese.rule(r"{ALONE}(?P<number>{NUMBER})([x×])(?!\w| ?[-+=*/\d]|[(（][\d.a-z]+ ?[-+])", Evidence.SHAPE)
def _multiple(match: Match) -> str | None:
    """快3x => 三倍
    not: 3x+2=0
    not: 3×(4+5)
    """
    return None if in_algebra(match) or measure_word_follows(match) else f"{count(match['number'])}倍"


@chinese.rule(r"(?<=[\w)])(\^)(?P<power>-?\d+(?:\.\d+)?|[a-z]\b)(?: ?(?P<unit>{UNIT}))?", Evidence.CUE)
def _power(match: Match) -> str:
    """2^10 => 的十次方
    10^9 kg => 的九次方公斤
    not: ^10
    """
    power = match["power"] if match["power"].isalpha() else number(match["power"])
    return f"的{power}次方{unit_name(match['unit'])}"


@chinese.rule(rf"(?<![\w.-]){any_of(_STATES)}(?![\w-])", Evidence.CERTAIN)
def _state(match: Match) -> str:
    """天气是partlycloudy => 多云
    not: sensor.not_home
    """
    return _STATES[match[0]]


@chinese.rule(
    r"(?:(?<={HAN}|[：:，])|(?<={HAN} |[：:] )){plain_states}(?= ?(?:[^ -~]|[,.]?$|,))", Evidence.CUE
)
def _plain_state(match: Match) -> str | None:
    """门锁状态是unlocked => 未上锁
    not: 单词sunny的意思
    空调模式cool => 制冷
    not: 我的home很大
    """
    is_cued = _state_is_due(match) or match[0] not in _EVERYDAY_STATES
    return _PLAIN_STATES[match[0]] if is_cued and not _about_words(match) else None


@chinese.rule(r"(?<=[\w)²³]) ?- ?(?=[\w(])", Evidence.CERTAIN)
def _minus_between_terms(match: Match) -> str | None:
    """函数y=2x-1 => 减
    前n-1项 => 减
    not: 月薪15k-20k
    not: 函数第3-5题
    not: e-mail
    not: 坐标在A-3区
    """
    is_a_term = in_algebra(match) and (_variable_precedes(match) or _variable_follows(match))
    return "减" if is_a_term or (_index_precedes(match) and _offset_follows(match)) else None
