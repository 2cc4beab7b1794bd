"""Types and file handling that every layer uses: history, record, finding, codes and config."""
