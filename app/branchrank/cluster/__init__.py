"""One PageRank across the workers of a Dask cluster.

Every worker holds a range of the layout's rows, and runs the engine's own schedule on it. Where
that reads other rows, or adds up all of them, the workers exchange values. All see the same sums,
so all take the same decisions. The coordinator only asks for one iteration after another.

    coordinator     finds the workers, shares out the rows, and notices a loss
    actor           the Dask actor on each worker
    shard           a range of rows, renumbered to stand alone
    halo_exchange   values from every actor to every other
    population      the engine's Population and Sweeper, on a shard

Only the first two need Dask, which is the extra `cluster`.
"""
