"""gdb's side of `pucksim debug`. Its two front ends, `prompt` and `adapter`, share a `session`."""
