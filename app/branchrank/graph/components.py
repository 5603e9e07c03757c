"""Strongly connected components."""

from typing import NamedTuple

import numpy as np

from branchrank.arrays import Ints, Nodes
from branchrank.graph.links import Links
from branchrank.jit import tight

_CLOSED = 2**32 - 1


class Components(NamedTuple):
    of_node: Nodes
    """Each node's component. Links lead only to the same component or one of less height."""
    heights: Nodes
    """For each component, the longest chain of others below it: 0 if no link leaves it."""
    order: Nodes
    """The nodes, last finished first. Only a link that closes a cycle leads back in this order."""


def strong_components(links: Links) -> Components:
    count = links.node_count
    of_node, heights, order, stack = np.empty((4, count), dtype=np.uint32)
    visits = np.zeros((count, 2), dtype=np.uint32)
    path = np.empty((count, 4), dtype=np.int64)
    found = _tarjan(links.offsets, links.targets, visits, path, stack, of_node, heights, order)
    return Components(of_node, heights[:found], order)


def coarse_components(links: Links, in_degrees: Ints, order: Nodes) -> Components:
    """Without a look at the links: all nodes with links both in and out count as one component."""
    heights = np.where(links.degrees() > 0, np.where(in_degrees > 0, 1, 2), 0).astype(np.uint32)
    alone = np.flatnonzero(heights != 1)
    of_node = np.full(links.node_count, len(alone), dtype=np.uint32)
    of_node[alone] = np.arange(len(alone))
    cores = np.ones(int(len(alone) < links.node_count), dtype=np.uint32)
    return Components(of_node, np.append(heights[alone], cores), order)


@tight
def _tarjan(
    offsets: Ints,
    targets: Nodes,
    visits: Nodes,
    path: Ints,
    stack: Nodes,
    of_node: Nodes,
    heights: Nodes,
    order: Nodes,
) -> int:
    """Tarjan's algorithm without recursion.

    `visits[node]` holds its place on the stack (from 1) and 0, or once its component is closed,
    `_CLOSED` and the height that a link to it implies. So a link costs one look-up and no branch
    but the one for a new node.
    """
    found, unfinished = 0, len(order)
    for root in range(len(of_node)):
        if visits[root, 0]:
            continue
        node, link, lowest, height = root, offsets[root], 1, 0
        depth, stacked = 0, 1
        stack[0], visits[root, 0] = root, 1
        while True:
            end = offsets[node + 1]
            while link < end:
                target = targets[np.uint64(link)]
                if not visits[target, 0]:
                    break
                lowest = min(lowest, visits[target, 0])
                height = max(height, visits[target, 1])
                link += 1
            if link < end:
                path[depth, 0], path[depth, 1] = node, link + 1
                path[depth, 2], path[depth, 3] = lowest, height
                depth += 1
                node = targets[link]
                stack[stacked] = node
                stacked += 1
                visits[node, 0] = stacked
                link, lowest, height = offsets[node], stacked, 0
                continue
            unfinished -= 1
            order[unfinished] = node
            if lowest == visits[node, 0]:
                heights[found] = height
                height += 1
                while stacked >= lowest:
                    stacked -= 1
                    member = stack[stacked]
                    of_node[member], visits[member, 0], visits[member, 1] = found, _CLOSED, height
                found += 1
            if not depth:
                break
            depth -= 1
            node, link = path[depth, 0], path[depth, 1]
            lowest, height = min(lowest, path[depth, 2]), max(height, path[depth, 3])
    return found
