"""The limits of the reader, each far above real use."""

FILE_BYTES = 5_000_000
NOTEBOOK_BYTES = 200_000_000  # outputs and images count too
INCLUDED_FILES = 500
INCLUDED_BYTES = 20_000_000
TOKENS = 50_000  # in one formula, after macros
MACRO_USES = 10_000  # in one formula
NESTING = 50
PARSER_STEPS = 200_000  # for one formula or context line
DIGITS = 1_000
DEGREE = 1_000  # of a power; ten bits of a number count as one degree
EXPONENTIAL = 1e18  # the size of the constants inside exp
DIMENSION = 100_000  # also the number of terms in a sum between numbers
TERM_DEPTH = 120  # with definitions written out
TERM_SIZE = 200_000
