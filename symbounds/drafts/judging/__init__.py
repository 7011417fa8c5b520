"""In a worker: a step with its grounds, proved or tested."""
