"""Files of lines: their framing, their crashes and errors, and the lines that patterns look for."""
