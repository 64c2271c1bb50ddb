"""Updates to work by hand: for practice on a run, and for worksheets."""
