"""Pure rules: the verdict on one address, and on a whole run. They ask `Evidence` for whatever they need."""
