"""Anderson mixing: after a sweep, combine the last few so that the residual is smallest.

For each of the last `DEPTH` sweeps a block keeps how its result differed from the one before,
and how its residual did. Both are float32: they only steer, and the bound is proven afterwards.
"""

from branchrank.arrays import Floats, Nodes, Singles
from branchrank.engine.lanes import Value, load, store, zero
from branchrank.jit import inlined, vectorised

DEPTH = 5
_RIDGE = 1e-12

# The rows of a block's `history`.
_STEPS, _RESIDUALS, _RESULT_CHANGES = 0, 1, 2
_RESIDUAL_CHANGES = _RESULT_CHANGES + DEPTH
HISTORY = _RESIDUAL_CHANGES + DEPTH

# The rows of `sums`. All but the products are in units of mass.
RESIDUAL, IMBALANCE, MASS, _NEWEST_PRODUCTS = 0, 1, 2, 3
_RESIDUAL_PRODUCTS = _NEWEST_PRODUCTS + DEPTH
SUMS = _RESIDUAL_PRODUCTS + DEPTH

# The rows of a component's `fit`.
_WEIGHTS, _GRAM = 0, DEPTH
_ELIMINATED = _GRAM + DEPTH * DEPTH
FIT = _ELIMINATED + DEPTH * DEPTH


@inlined
def begin(z: Floats, watched: Nodes, latest: Floats, history: Singles) -> None:
    """Before a component's first sweep. `latest` holds z on the watched rows between sweeps."""
    for index, row in enumerate(watched):
        store(latest, index, load(z, row))
    for kind in range(_RESIDUALS, HISTORY):
        values = history[kind]
        for index in range(len(watched)):
            store(values, index, 0.0)


@vectorised
def measure(
    z: Floats,
    watched: Nodes,
    latest: Floats,
    history: Singles,
    stale: Singles,
    sweeps: int,
    sums: Floats,
) -> None:
    """Enter the sweep just made in the history, and take the sums that judge and fit it.

    A row's step leaves a residual wherever the row was read before it moved.
    """
    steps, residuals = history[_STEPS], history[_RESIDUALS]
    for index, row in enumerate(watched):
        store(steps, index, load(z, row) - load(latest, index))
        store(latest, index, load(z, row))
    newest = history[_RESIDUAL_CHANGES + sweeps % DEPTH]
    result_change = history[_RESULT_CHANGES + sweeps % DEPTH]
    size = imbalance = zero(z)
    for row in range(len(watched)):
        residual = load(steps, row) * load(stale, row)
        store(result_change, row, load(result_change, row) + load(steps, row))
        store(newest, row, residual - load(residuals, row))
        store(residuals, row, residual)
        size += abs(residual)
        imbalance += residual
    store(sums, RESIDUAL, size)
    store(sums, IMBALANCE, imbalance)
    at = _RESIDUAL_CHANGES
    a, b, c, d, e = history[at], history[at + 1], history[at + 2], history[at + 3], history[at + 4]
    an = bn = cn = dn = en = ar = br = cr = dr = er = zero(z)
    for row in range(len(watched)):
        new, residual = load(newest, row), load(residuals, row)
        an, ar = an + load(a, row) * new, ar + load(a, row) * residual
        bn, br = bn + load(b, row) * new, br + load(b, row) * residual
        cn, cr = cn + load(c, row) * new, cr + load(c, row) * residual
        dn, dr = dn + load(d, row) * new, dr + load(d, row) * residual
        en, er = en + load(e, row) * new, er + load(e, row) * residual
    for slot, product in enumerate((an, bn, cn, dn, en, ar, br, cr, dr, er)):
        store(sums, _NEWEST_PRODUCTS + slot, product)


@inlined
def fit_weights(fit: Floats, sums: Floats, sweeps: int, trusted: bool) -> None:
    """Least squares by the normal equations. Slots with nothing to tell get weight 0."""
    newest = sweeps % DEPTH
    for slot in range(DEPTH):
        product = load(sums, _NEWEST_PRODUCTS + slot)
        store(fit, _GRAM + newest * DEPTH + slot, product)
        store(fit, _GRAM + slot * DEPTH + newest, product)
        store(fit, _WEIGHTS + slot, 0.0)
    # The first sweep has none before it, so slot 0 counts only once it has been overwritten.
    low, high = (0, DEPTH) if sweeps >= DEPTH else (1, sweeps + 1)
    if not trusted:
        return
    for row in range(low, high):
        store(fit, _WEIGHTS + row, load(sums, _RESIDUAL_PRODUCTS + row))
        for column in range(low, high):
            store(fit, _ELIMINATED + row * DEPTH + column, load(fit, _GRAM + row * DEPTH + column))
    for pivot in range(low, high):
        diagonal = pivot * (DEPTH + 1)
        ridge = _RIDGE * load(fit, _GRAM + diagonal) + 1e-300
        inverse = 1.0 / (abs(load(fit, _ELIMINATED + diagonal)) + ridge)
        store(fit, _ELIMINATED + diagonal, inverse)
        for row in range(low, high):
            if row != pivot:
                factor = load(fit, _ELIMINATED + row * DEPTH + pivot) * inverse
                _subtract(fit, _WEIGHTS + row, factor, _WEIGHTS + pivot)
                for column in range(pivot + 1, high):
                    at = _ELIMINATED + column
                    _subtract(fit, at + row * DEPTH, factor, at + pivot * DEPTH)
    for row in range(low, high):
        inverse = load(fit, _ELIMINATED + row * (DEPTH + 1))
        store(fit, _WEIGHTS + row, load(fit, _WEIGHTS + row) * inverse)


@inlined
def _subtract(values: Floats, target: int, factor: Value, source: int) -> None:
    store(values, target, load(values, target) - factor * load(values, source))


@vectorised
def mix(
    z: Floats,
    watched: Nodes,
    latest: Floats,
    history: Singles,
    sweeps: int,
    fit: Floats,
    mirror: int,
) -> None:
    """Move the watched rows to the fitted combination, in the mirror too."""
    moves = history[_STEPS]
    at = _RESULT_CHANGES
    a, b, c, d, e = history[at], history[at + 1], history[at + 2], history[at + 3], history[at + 4]
    wa, wb, wc, wd, we = load(fit, 0), load(fit, 1), load(fit, 2), load(fit, 3), load(fit, 4)
    for row in range(len(watched)):
        move = wa * load(a, row) + wb * load(b, row) + wc * load(c, row)
        store(moves, row, zero(z) - (move + wd * load(d, row) + we * load(e, row)))
    # The next result differs from this one by this move and the next sweep's step.
    following = history[_RESULT_CHANGES + (sweeps + 1) % DEPTH]
    for index, row in enumerate(watched):
        value = load(latest, index) + load(moves, index)
        store(following, index, load(moves, index))
        store(latest, index, value)
        store(z, row, value)
        store(z, row + mirror, value)
