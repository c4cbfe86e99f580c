from ..hooks import Hooks


def hooks_for(names: object) -> Hooks:
    return Hooks()
