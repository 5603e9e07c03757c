from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="Move")


@_attrs_define
class Move:
    node: str
    change: float
    """ `score_after` less `score_before`. """
    certain: bool
    """ The change exceeds both error bounds together, so its direction is proven. """
    score_before: float
    score_after: float
    rank_before: int | None
    """ Null, with a score of 0, where the graph lacks the node. """
    rank_after: int | None
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict, repr=False)

    def to_dict(self) -> dict[str, Any]:
        node = self.node

        change = self.change

        certain = self.certain

        score_before = self.score_before

        score_after = self.score_after

        rank_before: int | None
        rank_before = self.rank_before

        rank_after: int | None
        rank_after = self.rank_after

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "node": node,
                "change": change,
                "certain": certain,
                "score_before": score_before,
                "score_after": score_after,
                "rank_before": rank_before,
                "rank_after": rank_after,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        node = d.pop("node")

        change = d.pop("change")

        certain = d.pop("certain")

        score_before = d.pop("score_before")

        score_after = d.pop("score_after")

        def _parse_rank_before(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        rank_before = _parse_rank_before(d.pop("rank_before"))

        def _parse_rank_after(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        rank_after = _parse_rank_after(d.pop("rank_after"))

        move = cls(
            node=node,
            change=change,
            certain=certain,
            score_before=score_before,
            score_after=score_after,
            rank_before=rank_before,
            rank_after=rank_after,
        )

        move.additional_properties = d
        return move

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
