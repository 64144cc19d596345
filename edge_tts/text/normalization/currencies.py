"""Currencies and their names in both languages."""

from dataclasses import dataclass

from edge_tts.text.normalization.rules import any_of


@dataclass(frozen=True)
class Currency:
    one: str
    many: str
    cent: str | None
    cents: str | None
    chinese: str


# signs and ISO 4217 codes | English | its hundredth | Chinese. In Chinese text ¥ is the yuan.
_TABLE = """
$ | dollar | cent | 美元
US$ USD | U S dollar | cent | 美元
€ EUR | euro | cent | 欧元
£ GBP | pound | penny/pence | 英镑
¥ | yuan/yuan | - | 元
CNY RMB CN¥ | yuan/yuan | - | 元
JPY JP¥ 円 | yen/yen | - | 日元
HK$ HKD | Hong Kong dollar | cent | 港元
NT$ TWD NTD | Taiwan dollar | cent | 新台币
A$ AU$ AUD | Australian dollar | cent | 澳元
C$ CA$ CAD | Canadian dollar | cent | 加元
NZ$ NZD | New Zealand dollar | cent | 新西兰元
S$ SGD | Singapore dollar | cent | 新加坡元
MOP | pataca | - | 澳门元
₩ KRW | won/won | - | 韩元
₹ INR Rs Rs. | rupee | paisa/paise | 卢比
₽ RUB | ruble | kopek | 卢布
CHF | Swiss franc | centime | 瑞士法郎
SEK | Swedish krona/Swedish kronor | - | 瑞典克朗
NOK | Norwegian krone/Norwegian kroner | - | 挪威克朗
DKK | Danish krone/Danish kroner | - | 丹麦克朗
PLN | zloty/zloty | - | 兹罗提
CZK | Czech koruna/Czech koruna | - | 捷克克朗
R$ BRL | real/reais | centavo | 雷亚尔
MXN | Mexican peso | centavo | 墨西哥比索
₱ | peso | centavo | 比索
ZAR | rand/rand | cent | 兰特
฿ THB | baht/baht | - | 泰铢
MYR | ringgit/ringgit | - | 林吉特
₫ VND | dong/dong | - | 越南盾
₪ ILS | shekel | - | 谢克尔
₺ | lira/lira | - | 里拉
₿ BTC | bitcoin/bitcoin | - | 比特币
¢ ct | cent | - | 美分
"""


def _forms(name: str) -> tuple[str, str]:
    one, _, many = name.partition("/")
    return one, many or f"{one}s"


def _build() -> dict[str, Currency]:
    currencies = {}
    for line in _TABLE.strip().splitlines():
        signs, name, hundredth, chinese = line.split(" | ")
        cent, cents = (None, None) if hundredth == "-" else _forms(hundredth)
        currencies.update(dict.fromkeys(signs.split(), Currency(*_forms(name), cent, cents, chinese)))
    return currencies


CURRENCIES = _build()
CURRENCY = rf"(?:(?<![A-Za-z])|(?![A-Za-z])){any_of(CURRENCIES)}(?:(?<![A-Za-z])|(?![A-Za-z]))"
