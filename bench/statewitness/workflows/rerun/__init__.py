"""--failed: playing again what did not pass in an earlier run."""
