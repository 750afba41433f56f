"""The names that columns of sampling weights go by."""

import re

_WEIGHT = r"(weight(s|ing)?|wg?h?ts?|wg|w)"
_OF_SAMPLING = (
    r"(samp(le[ds]?|ling)?|smpl?|survey|svy|design|case|row|record|obs(ervation)?|instance|pop(ulation)?|"
    r"freq(uency)?|(inverse|inv)?prob(ability)?|ip|selection|strat(um|a|ification)?|poststrat|rak(e|ing)|"
    r"(over|under|down)(?=sampl)|(non)?response|analysis|"
    r"dev|val(idation)?|test|[pf](?=weight))"
)
_PLAINLY = re.compile(
    rf"(final|adj|adjusted|norm)?{_OF_SAMPLING}+{_WEIGHT}(factor|final|adj\w*)?|{_WEIGHT}{_OF_SAMPLING}|ip[st]?w|"
    r"(expansion|grossing(up)?|raising|weight(ing)?|sampling)factor|"
    r"stichprobengewicht|(hochrechnungs|gewichtungs)faktor|fac?tor(de)?expans(i[oó]n|[aã]o)|pond[eé]ra(tion|ci[oó]n|dor)"
)
_OF_A_SURVEY = re.compile(r"(fnl|final|per|hh|asec)wg?t|pwgtp|wtfinl|wt(mec|int)\w*")
_BARE = re.compile(rf"(final|adj|adjusted|norm|normali[sz]ed|account|acct)?{_WEIGHT}|gewicht|poids|peso")
_COUNT = re.compile(
    r"freq(uency)?|(row|record|case|obs|freq(uency)?|total|head|ticket|message|query|call)?(counts?|cnt)|"
    r"n|occurrences?|times(seen|asked)|"
    r"(n|no|num(ber)?)(of)?(cases|obs|rows|records|accounts|patients|people|loans|applicants|occurrences)"
)


def _letters(name: str) -> str:
    return re.sub(r"[\W\d_]", "", name).casefold()


def plain(name: str) -> bool:
    """It can hardly mean anything else."""
    return bool(_PLAINLY.fullmatch(_letters(name)))


def of_a_survey(name: str) -> bool:
    """A public survey's own. Such data is often used as it stands, with the weight as an input."""
    return bool(_OF_A_SURVEY.fullmatch(_letters(name)))


def bare(name: str) -> bool:
    """It may as well be what a person or a parcel weighs."""
    return bool(_BARE.fullmatch(_letters(name)))


def a_count(name: str) -> bool:
    """It may as well count a customer's orders."""
    return bool(_COUNT.fullmatch(_letters(name)))


def a_volume(name: str) -> bool:
    """It may count how often a request comes. Beside a numeric outcome it is more often a measurement."""
    return bool(re.fullmatch(r"(ticket|call|contact|query|search|monthly|weekly)?volume", _letters(name)))
