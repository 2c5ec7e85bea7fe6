"""What the readers of documents share: links, bare addresses, and the sentence round each."""
