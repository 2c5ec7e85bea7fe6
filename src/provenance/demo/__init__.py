"""An offline tour. It drives the real pipeline through its configuration alone."""
