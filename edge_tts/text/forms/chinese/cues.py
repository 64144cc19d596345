"""What the characters around a number say about it. Cues are written once, in Simplified characters."""

import re

from edge_tts.text.forms.rules import After, Before, Match
from edge_tts.text.forms.units import UNIT

# Each Simplified character that a cue uses, and its Traditional forms.
_TRADITIONAL = """
个個 盏盞 条條 张張 只隻 台臺檯 辆輛 块塊 岁歲 点點 钟鐘 时時 间間 层層 楼樓 号號 码碼 级級 档檔 栋棟 单單
区區 线線 种種 项項 组組 双雙 对對 颗顆 页頁 节節 场場 笔筆 万萬 亿億 两兩 吨噸 里裡裏 周週 余餘 几幾 来來
户戶 门門 电電 话話 机機 拨撥 验驗 证證 账賬帳 订訂 编編 邮郵 转轉 热熱 报報 请請 为為爲 于於 从從 温溫 气氣
车車 错錯 误誤 态態 后後 历歷曆 长長 约約 还還 计計 过過 满滿 经經 运運 续續 赢贏 胜勝 负負 输輸 压壓 赛賽
战戰 队隊 进進 务務 联聯 系係繫 统統 传傳 货貨 递遞 会會 员員 议議 险險 紧緊 摄攝 华華 圆圓 币幣 额額 费費
价價 积積 数數 读讀 灯燈 类類 卷捲 轮輪 声聲 顿頓 则則 样樣 处處 频頻 选選 择擇 键鍵 发發 评評 题題 总總
现現 达達 体體 软軟 韧韌 升昇 专專 询詢 诉訴 备備 团團 写寫 头頭 针針 帧幀 亩畝 厘釐 办辦 开開 结結 动動
录錄 锁鎖 给給 与與 们們 顷頃 欧歐 镑鎊 仑侖 复復覆 内內 应應 咨諮 钥鑰 称稱 网網 扫掃 拥擁 闹鬧 标標 领領
当當 将將 权權 该該 冻凍 径徑 宽寬 规規 寿壽 际際 东東 厢廂 诊診 财財 学學 届屆 毕畢 业業 礼禮
镜鏡 墙牆 厅廳 卫衛 国國 劳勞 庆慶 儿兒 凭憑 带帶 购購 设設
"""
_BOTH_SCRIPTS = {ord(forms[0]): f"[{forms}]" for forms in _TRADITIONAL.split()}


def either_script(pattern: str) -> str:
    """`pattern`, matching Traditional characters too."""
    parts, in_class = [], False
    for character in pattern:
        in_class = {"[": True, "]": False}.get(character, in_class)
        forms = _BOTH_SCRIPTS.get(ord(character), character)
        parts.append(forms.strip("[]") if in_class and forms != character else forms)
    return "".join(parts)


def before(pattern: str) -> Before:
    return Before(either_script(pattern))


def after(pattern: str) -> After:
    return After(either_script(pattern))


# After these, two is 两. Before anything else (楼, 月, 号, 档, 路) it names a place in a series and is 二.
_MEASURE_WORDS = (
    "[个位名人口只条张台辆部件盏扇把支根颗粒片块瓶杯碗盒包袋箱桶罐勺份套双对组批本页篇首封通笔项种类样次遍趟回场轮"
    "款幅棵朵株副列行集章季例起票题针剂管圈步下声句段节家间处所座架艘顿餐天夜晚年岁周秒点分度元角毛米克斤吨升瓦伏安寸尺磅亩倍成折格站道则枚滴卷串盆头匹帧兆卡]"
    "|[百千万亿]|单(?!元)|室.厅|居室|面[镜墙旗]|层楼|班[车机]|户人|门课|日[内后]|小时|星期|公[里斤分升尺顷]"
    "|毫[米升克秒安]|厘米|平[方米]|立方|摄氏|华氏|英[里寸尺镑]|[美欧日港]元|微[克米]|加仑"
)
_MEASURE_WORD = (
    r"(?!年级|年班|季度|分之|分[机辨区组]|分钟?店|下[午一]|晚上|元旦|本身|人工|回[复到主上]|点[播击歌]"
    rf"|起[，。]?[算至]|行[李政]|管理|列[表车])(?:{_MEASURE_WORDS})"
)
measure_word_follows = after(_MEASURE_WORD)
_WHOLE_MEASURE_WORD = re.compile(either_script(f" *(?:[百千万亿]|[平立]方|[摄华]氏|公)*{_MEASURE_WORD}钟?"))
_amount_follows = after(rf"(?:[多余几来]|左右|以[上下内])|层|户|(?-i:{UNIT})")
_label_follows = after(
    "分机|人工|转人工|回复|下单|次列车|次航班|首页|通知|通过|对应|位于"
    "|来电|来[咨查办]|报警|报修|发|所在|本人|可"
)


_LINK = r"(?:[是为：:（(“ ]|已?[改变更设]+[为成]|请?[拨按转]打?|后[四六]位){0,3}"
code_precedes = before(
    r"(?:(?<![\d信])号|码|电话|手机|座机|传真|热线|专线|分机|客服|拨打?|致电"
    r"|坐席|座席|呼叫|来电|联系|回电|转接?|邮编|工单|订单|运单"
    r"|账户|密钥|口令|航班|车次|车牌|端口|错误|故障|[后末][四六46]位|回复|发送[^，。]{0,8}[到至]"
    r"|输入|[请直]?[按打]|房间|单元|[\dA-Z]号?[楼座栋幢]|凭|[RG]TX|波音"
    r"|报警|火警|急救|ID|PIN|QQ|ext\.?|tel\.?)" + _LINK
)


def measure_word(text: str) -> str:
    """The one that `text` starts with, if any."""
    found = _WHOLE_MEASURE_WORD.match(text)
    return found[0] if found else ""


def counts_something(match: Match) -> bool:
    return (measure_word_follows(match) or _amount_follows(match)) and not _label_follows(match)
