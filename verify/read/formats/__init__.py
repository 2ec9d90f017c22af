"""Files of every format to one stream of blocks, which `blocks` describes."""
