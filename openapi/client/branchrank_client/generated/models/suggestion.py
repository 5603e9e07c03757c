from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="Suggestion")


@_attrs_define
class Suggestion:
    source: str
    target: str
    after: float
    """ The total score with this change. """
    gain: float
    """ Over `before`, or in a plan over the row above. """
    error_bound: float
    """ Proven, for both. """
    certain: bool
    """ It is proven that no other candidate belongs in this place. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict, repr=False)

    def to_dict(self) -> dict[str, Any]:
        source = self.source

        target = self.target

        after = self.after

        gain = self.gain

        error_bound = self.error_bound

        certain = self.certain

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "source": source,
                "target": target,
                "after": after,
                "gain": gain,
                "error_bound": error_bound,
                "certain": certain,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        source = d.pop("source")

        target = d.pop("target")

        after = d.pop("after")

        gain = d.pop("gain")

        error_bound = d.pop("error_bound")

        certain = d.pop("certain")

        suggestion = cls(
            source=source,
            target=target,
            after=after,
            gain=gain,
            error_bound=error_bound,
            certain=certain,
        )

        suggestion.additional_properties = d
        return suggestion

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
