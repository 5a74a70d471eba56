"""Text as widths and as pixels, in the bundled font or an installed one."""
