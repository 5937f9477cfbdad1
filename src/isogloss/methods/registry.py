"""The values of `train --method`."""

from isogloss.core.errors import InputError
from isogloss.methods.auto.method import Auto
from isogloss.methods.dictionary_joint import Duong, Subword
from isogloss.methods.joint import Joint, JointReplace
from isogloss.methods.joint_align import JointAlign
from isogloss.methods.method import Method
from isogloss.methods.monolingual import Cbow, SkipGram

METHODS: dict[str, Method] = {
    "auto": Auto(),
    "subword": Subword(),
    "duong": Duong(),
    "skipgram": SkipGram(),
    "cbow": Cbow(),
    "joint": Joint(),
    "joint-replace": JointReplace(),
    "joint-align": JointAlign(),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"unknown method {name!r}. Choose {', '.join(METHODS)}.")
    return METHODS[name]


def check_pretrained(name: str, pretrained: object) -> None:
    if pretrained and not method_named(name).uses_everything:
        raise InputError(f"{name} trains every language from its text. --pretrained needs auto.")
