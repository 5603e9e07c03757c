from dataclasses import dataclass


@dataclass
class Layout:
    pass


def build_layout(links, lost):
    raise NotImplementedError
