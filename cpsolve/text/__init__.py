"""Text in and out, for either problem: input lines, phrases, tables, shell commands and SVG."""
