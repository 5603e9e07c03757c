from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

T = TypeVar("T", bound="ScoreRow")


@_attrs_define
class ScoreRow:
    rank: int
    """ The place in the whole ranking, from 1. """
    node: str
    score: float
    certain: bool
    """ The gaps to both neighbours exceed the error bound, so this place is proven. """
    log_score: float
    """ From 0 to 100 for the best node: 100 · ln(1 + n·score) / ln(1 + n·best), with n nodes. """
    in_links: int
    out_links: int
    status_code: int | Unset | None = UNSET
    """ Only for a crawled page. """
    blocked: bool | Unset | None = UNSET
    """ Only for a page that robots.txt kept the crawler from. """
    label: str | Unset | None = UNSET
    """ Only if a table of nodes gave one. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict, repr=False)

    def to_dict(self) -> dict[str, Any]:
        rank = self.rank

        node = self.node

        score = self.score

        certain = self.certain

        log_score = self.log_score

        in_links = self.in_links

        out_links = self.out_links

        status_code: int | Unset | None
        status_code = UNSET if isinstance(self.status_code, Unset) else self.status_code

        blocked: bool | Unset | None
        blocked = UNSET if isinstance(self.blocked, Unset) else self.blocked

        label: str | Unset | None
        label = UNSET if isinstance(self.label, Unset) else self.label

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "rank": rank,
                "node": node,
                "score": score,
                "certain": certain,
                "log_score": log_score,
                "in_links": in_links,
                "out_links": out_links,
            }
        )
        if status_code is not UNSET:
            field_dict["status_code"] = status_code
        if blocked is not UNSET:
            field_dict["blocked"] = blocked
        if label is not UNSET:
            field_dict["label"] = label

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        rank = d.pop("rank")

        node = d.pop("node")

        score = d.pop("score")

        certain = d.pop("certain")

        log_score = d.pop("log_score")

        in_links = d.pop("in_links")

        out_links = d.pop("out_links")

        def _parse_status_code(data: object) -> int | Unset | None:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | Unset | None, data)

        status_code = _parse_status_code(d.pop("status_code", UNSET))

        def _parse_blocked(data: object) -> bool | Unset | None:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | Unset | None, data)

        blocked = _parse_blocked(d.pop("blocked", UNSET))

        def _parse_label(data: object) -> str | Unset | None:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(str | Unset | None, data)

        label = _parse_label(d.pop("label", UNSET))

        score_row = cls(
            rank=rank,
            node=node,
            score=score,
            certain=certain,
            log_score=log_score,
            in_links=in_links,
            out_links=out_links,
            status_code=status_code,
            blocked=blocked,
            label=label,
        )

        score_row.additional_properties = d
        return score_row

    @property
    def additional_keys(self) -> list[str]:
        return list(self.additional_properties.keys())

    def __getitem__(self, key: str) -> Any:
        return self.additional_properties[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.additional_properties[key] = value

    def __delitem__(self, key: str) -> None:
        del self.additional_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.additional_properties
