"""Web, e-mail and network addresses, paths and entity ids, given a language's words for their parts."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from edge_tts.text.normalization.grammar import Grammar
from edge_tts.text.normalization.rules import Before, Evidence, Match, joined, spelled

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+|.")


@dataclass(frozen=True)
class AddressWords:
    signs: Mapping[str, str]
    initials: frozenset[str]
    port: str
    digits: Callable[[str], str]
    number: Callable[[str], str]

    def characters(self, text: str) -> str:
        """One by one, as for a serial number."""
        return joined(self.digits(c) if c.isdecimal() else self.signs.get(c, c.upper()) for c in text)

    def address(self, text: str) -> str:
        return joined(self._piece(piece) for piece in _PIECE.findall(text))

    def location(self, host: str, port: str, path: str) -> str:
        port_words = f"{self.port} {self.digits(port)}" if port else ""
        return joined((self.address(host), port_words, self.address(unquote(path.rstrip("/")))))

    def name(self, identifier: str) -> str:
        """An entity's id is its name in lower case, so its dots and underscores are spaces."""
        identifier = re.sub(r"(?<![a-z])pm2_?5(?!\d)", "pm_2.5", identifier)
        words = re.findall(r"co2|[A-Za-z]+|\d+(?:\.\d+)*", identifier)
        return " ".join(self._word_of_a_name(word) for word in words)

    def _word_of_a_name(self, word: str) -> str:
        if word.count(".") > 1:
            return self.address(word)
        if word[0].isdigit():
            return self.number(word) if len(word) < 4 or "." in word else self.digits(word)
        return f"C O {self.number('2')}" if word == "co2" else word.upper() if word in self.initials else word

    def _piece(self, piece: str) -> str:
        if piece.isdecimal():
            return self.number(piece) if len(piece) < 3 else self.digits(piece)
        if piece.lower() in self.initials or (len(piece) == 1 and piece.isalpha()):
            return spelled(piece)
        return self.signs.get(piece, piece)


def add_rules(
    grammar: Grammar, port: str, digits: Callable[[str], str], number: Callable[[str], str], versioned: Before
) -> AddressWords:
    initials = frozenset(grammar.words("spelled_in_addresses"))
    words = AddressWords(grammar.table("signs"), initials, port, digits, number)
    _add_network_rules(grammar, words, versioned)
    _add_identifier_rules(grammar, words)
    _add_literal_rules(grammar, words)
    return words


def _add_network_rules(grammar: Grammar, words: AddressWords, version_precedes: Before) -> None:
    grammar.define(
        PATH=r"(?:[/?#](?:[\w/?#=&%+~.:@-]*[\w/])?)?",
        REST=r"(?::(?P<port>\d{1,5}))?(?P<path>{PATH})",
        LABELS=r"(?:\.[\w-]++)*",
        HOST=r"[a-z]{2,8}://[\w-]*{LABELS}|(?i:www)\.[\w-]+{LABELS}|localhost(?=[:/]\w)"
        r"|(?:[\w-]++\.)+{endings}(?:\.[a-z]{2})?(?![\w-])|[a-z][a-z-]++(?=:\d{4,5}/)",
        OCTETS=r"\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)",
    )
    file_endings = grammar.words("files_with_lines")
    entity = re.compile(
        grammar.expand(r"(?:{entity_domains}|[a-z]+_[a-z]+)\.(?:tv|ai|co|app|info|log|lan|local)")
    )

    @grammar.rule(
        r"(?<![\w.+-])(?P<silent_scheme>mailto:)?"
        r"(?P<address>[\w.+&-]{1,64}@[\w-]+{LABELS}\.[A-Za-z]{2,}(?:(?=/){PATH})?)",
        Evidence.CERTAIN,
    )
    def email(match: Match) -> str:
        """jo@example.org => jo at example dot org
        not: 3 @ $5.20
        """
        return words.address(match["address"])

    @grammar.rule(r"{ALONE}(?P<silent_scheme>https?://)?(?P<host>{OCTETS}){REST}", Evidence.CERTAIN)
    def ip_address(match: Match) -> str | None:
        """at 10.0.0.15:80 => ten dot zero dot zero dot fifteen port eight zero
        not: firmware 1.2.3.4
        """
        return (
            None if version_precedes(match) else words.location(match["host"], match["port"], match["path"])
        )

    @grammar.rule(
        r"(?<![\w.@-])(?P<silent_scheme>(?i:https?)://)?(?P<host>(?(silent_scheme)[\w-]+{LABELS}|{HOST})){REST}",
        Evidence.CERTAIN,
    )
    def web_address(match: Match) -> str | None:
        """https://example.com/help => example dot com slash help
        localhost:81/config => localhost port eight one slash config
        not: switch.tv
        """
        if entity.fullmatch(match.text, match.start, match.end):
            return None
        if match["port"] and not match["path"] and match["host"].rpartition(".")[2] in file_endings:
            return joined((words.address(match["host"]) + ",", words.number(match["port"])))  # a line
        return words.location(match["host"], match["port"], match["path"])


def _add_identifier_rules(grammar: Grammar, words: AddressWords) -> None:
    grammar.define(
        MAC=r"[0-9A-Fa-f]{2}(?:[:-][0-9A-Fa-f]{2}){5}",
        UUID=r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        IPV_SIX=r"(?:[0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|(?:[0-9a-f]{1,4}:){1,6}(?::[0-9a-f]{1,4}){1,6}",
        FOLDER=r"/[A-Za-z.][\w.-]*\w",
        SNAKE_CASE=r"(?:[A-Za-z]\w*\.)?[A-Za-z0-9]++(?:_+(?:[A-Za-z0-9]|(?<=\d)\.(?=\d))++)+",
    )

    @grammar.rule(
        r"(?<![\w/.)%°²³\x80-\U0010ffff])(?:[~.]?{FOLDER}{2,}|\.\.?{FOLDER}+)|\b[A-Z]:(?:\\[\w.-]*\w)+",
        Evidence.CERTAIN,
    )
    def path(match: Match) -> str:
        """in /var/log => slash var slash log
        run ./setup => dot slash setup
        not: red/green/blue
        """
        return words.address(match[0])

    @grammar.rule(
        r"(?<![\w:-])(?:{MAC}|{UUID}|{IPV_SIX}|0x[0-9A-Fa-f]{2,}|#(?=\d*[A-Fa-f])[0-9A-Fa-f]{6})(?!\w)",
        Evidence.CERTAIN,
    )
    def hexadecimal(match: Match) -> str:
        """#FF8800 => F F eight eight zero zero
        not: #123456
        """
        return ", ".join(words.characters(group) for group in re.split("[:-]+", match[0].lstrip("#")))

    @grammar.rule(r"{ALONE}(?:{entity_domains}\.[a-z0-9]\w*+|{SNAKE_CASE})(?:\.[a-z]\w*)*", Evidence.CUE)
    def entity_id(match: Match) -> str:
        """light.hall_2 => light hall two
        boat_0.2mm.gcode => boat zero point two mm gcode
        not: the light. hall
        """
        return words.name(match[0])

    @grammar.rule(
        r"(?<!\w)(?P<head>\d{0,6})(?P<silent_mask>(?:[xX]{4,12}[ -]?){1,4})(?P<tail>\d{2,4})(?!\w)",
        Evidence.CERTAIN,
    )
    def masked_number(match: Match) -> str:
        """card xxxx0042 => zero zero four two
        not: 4x42
        """
        return ", ".join(words.digits(shown) for shown in (match["head"], match["tail"]) if shown)


def _add_literal_rules(grammar: Grammar, words: AddressWords) -> None:
    """For text in which every sign counts."""
    secret_precedes = grammar.before(r"{secrets}(?: is)?[是为]?[:：]? ?[\"“]?")

    @grammar.rule(
        r"(?<![!-~])(?=[!-~]*[\d_])(?=[!-~]*[A-Za-z])[\w!#$%&*+@.-]{3,40}[\w#$%&*+@]", Evidence.CERTAIN
    )
    def password(match: Match) -> str | None:
        """The password is ab_12 => A B underscore one two
        not: The password is wrong
        """
        return words.characters(match[0]) if secret_precedes(match) else None

    @grammar.rule(r"(?<![!-~])(?P<dashes>--(?=[a-z]{2})|-(?=[A-Za-z]{1,3}(?![\w'-])))", Evidence.SHAPE)
    def option(match: Match) -> str | None:
        """run rm -rf now => dash
        not: a well-known fact
        """
        is_in_a_command = (
            match.start > 1
            and match.text[match.start - 2] not in "=+*/"
            and match.text[match.start - 2].isascii()
        )
        return joined(words.signs["-"] for _ in match["dashes"]) if is_in_a_command else None
