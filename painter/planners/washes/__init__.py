"""Plan a pass of washes: where the paper is wetted, and the colours that are dropped into it."""
