"""Check the displayed steps of a draft. A worker loads only the parts that judge a step."""
