"""Sharing the links of a site's template.

Thousands of pages often link to the very same menu. A *relay* is an extra row that adds up those
pages once, so that each page of the menu reads one number in place of thousands. That is only a
regrouping of sums, and on real crawls it halves the links that the solver reads.
"""

import numpy as np

from branchrank.arrays import Flags, Ints, Nodes, frozen
from branchrank.graph.links import Links
from branchrank.jit import inlined, kernel, tight

_POPULAR = 24  # in-links that make a page count as part of a menu
_LEAST_SAVING = 12  # links, to pay for a relay's row
_WORTHWHILE = 0.1  # of all links


def with_relays(links: Links, in_degrees: Ints) -> tuple[Links, Ints]:
    """The same graph with relays numbered after its nodes, and the first page that each serves."""
    unchanged = links, np.empty(0, dtype=np.int64)
    if links.weights is not None:
        return unchanged
    popular = in_degrees >= _POPULAR
    leaders, menu_sizes = _match_menus(links.offsets, links.targets, popular)
    sharing = np.bincount(leaders, minlength=links.node_count)
    savings = sharing * menu_sizes - sharing - menu_sizes
    relayed = np.flatnonzero(savings >= _LEAST_SAVING)
    if (saved := savings[relayed].sum()) <= _WORTHWHILE * len(links.targets):
        return unchanged
    relay_of = np.zeros(links.node_count, dtype=np.uint32)
    relay_of[relayed] = links.node_count + np.arange(len(relayed))
    offsets = np.zeros(links.node_count + len(relayed) + 1, dtype=np.int64)
    targets = np.empty(len(links.targets) - saved + 1, dtype=np.uint32)
    _reroute(links.offsets, links.targets, popular, relay_of[leaders], relayed, offsets, targets)
    return Links(frozen(offsets), frozen(targets[:-1]), None), relayed


@kernel
def _match_menus(offsets: Ints, targets: Nodes, popular: Flags) -> tuple[Nodes, Ints]:
    """For each node, the first that links to the same popular nodes, and how many those are."""
    count = len(popular)
    leaders, sizes = np.zeros(count, dtype=np.uint32), np.zeros(count, dtype=np.int64)
    # A slot holds the latest menu with its hash. Losing an older one costs only some sharing.
    slots = np.zeros((1 << 16, 2), dtype=np.int64)
    for node in range(count):
        digest = size = 0
        for link in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
            scrambled = np.int64(targets[link]) * 0x2545F4914F6CDD1D
            digest += (scrambled ^ (scrambled >> 29)) * popular[targets[link]]
            size += popular[targets[link]]
        leaders[node], sizes[node] = node, size
        if size > 1:
            slot = (digest * 0x2545F4914F6CDD1D >> 48) & 0xFFFF
            other = slots[slot, 1]
            if slots[slot, 0] == digest and sizes[other] == size:
                if _same_menu(offsets, targets, popular, node, other):
                    leaders[node] = other
            else:
                slots[slot, 0], slots[slot, 1] = digest, node
    return leaders, sizes


@inlined
def _same_menu(offsets: Ints, targets: Nodes, popular: Flags, node: int, other: int) -> bool:
    """Both nodes link to equally many popular ones."""
    theirs = np.uint64(offsets[other])
    for link in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
        if popular[targets[link]]:
            while not popular[targets[theirs]]:
                theirs += np.uint64(1)
            if targets[theirs] != targets[link]:
                return False
            theirs += np.uint64(1)
    return True


@tight
def _reroute(
    offsets: Ints,
    targets: Nodes,
    popular: Flags,
    relay_of: Nodes,
    relayed: Ints,
    new_offsets: Ints,
    new_targets: Nodes,
) -> None:
    """Every link is written, and then kept or not, which is why `new_targets` has a spare slot."""
    kept = np.uint64(0)
    for row in range(len(new_offsets) - 1):
        is_relay = row >= len(popular)
        node = relayed[row - len(popular)] if is_relay else row
        direct = not relay_of[node]
        for link in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
            new_targets[kept] = targets[link]
            kept += np.uint64(direct | (popular[targets[link]] == is_relay))
        if not direct and not is_relay:
            new_targets[kept] = relay_of[node]
            kept += np.uint64(1)
        new_offsets[row + 1] = kept
