"""Our own study of the paper's open problems. It is no part of the replication."""
