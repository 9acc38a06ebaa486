//! Text diagrams, SVG, SGF and move lists of Benben games.
