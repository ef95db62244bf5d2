"""A language model in a seat. Only `options` is cheap to import: the rest loads the providers' libraries."""
