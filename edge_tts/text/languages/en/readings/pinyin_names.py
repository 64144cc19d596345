"""Chinese names in English text, whose q, x and zh espeak reads as if they were English."""

import re

from edge_tts.text.package_data import table_of

_INITIALS = table_of("q=tS x=S zh=dZ ch=tS sh=S j=dZ c=ts y=j")
_FINALS = table_of(
    "a=A: ai=aI an=A:n ang=A:N ao=aU e=V ei=eI en=Vn eng=VN o=oU ong=UN ou=oU "
    "i=i: ia=jA: ian=jEn iang=jA:N iao=jaU ie=jE in=In ing=IN iong=jUN iu=joU "
    "u=u: ua=wA: uai=waI uan=wA:n uang=wA:N ue=wE ui=weI un=Un uo=wO:"
)
_SYLLABLE = f"([zcs]h|[bpmfdtnlgkhjqxrzcsyw])({'|'.join(sorted(_FINALS, key=len, reverse=True))})"
_NAME = re.compile(f"{_SYLLABLE}(?:{_SYLLABLE})?")
_NOT_ENGLISH = re.compile("^(?:qi|x[iu]|zh)|qi(?!$)|zh|(?<=[ng])x[iu]")


def sound_of(word: str) -> str | None:
    """espeak's phoneme names for Qing, Xiaoming or Shenzhen."""
    name = word.istitle() and _NOT_ENGLISH.search(word.lower()) and _NAME.fullmatch(word.lower())
    if not name:
        return None
    *first, last = ((name[at], name[at + 1]) for at in (1, 3) if name[at])
    stressed = [*((",", *each) for each in first), ("'", *last)]
    return "|".join(
        f"{_INITIALS.get(initial, initial)}|{stress}{_FINALS[final]}" for stress, initial, final in stressed
    )
