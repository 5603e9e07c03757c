"""PageRank, diffusion and Markov chains on web graphs, with a proven error bound."""
