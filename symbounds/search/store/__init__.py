"""Stored proofs. Each proof and witness that is read back goes through the kernel again.

database    entries in one SQLite file, which may be missing, damaged, full or locked
sealing     which of them this user's own runs wrote
writing     values as tables of plain data, for keys and for entries
atoms       the words and numbers of such a table
reading     in a worker: such a table as theorems, examples and verdicts again
recalling   entries replayed under the hard limits, and the version that an open answer belongs to
transcript  what the searches answered some code, so that it can run again without them
resuming    a task on numbers, run again with such answers at hand, or certified from its evidence
"""
