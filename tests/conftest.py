import os

# A fault inside a search must fail a test, not hide behind an "unknown".
os.environ["SYMBOUNDS_DEBUG"] = "1"
