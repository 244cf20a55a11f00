"""The commands `magic` and `digit`: reading the puzzles, and replying to each."""
