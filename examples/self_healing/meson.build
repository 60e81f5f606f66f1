# programs += {'NAME': ['main']}, and needs += {...} if it needs more
