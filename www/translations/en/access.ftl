# The glossary, tables of charts, and what is said to screen readers.
