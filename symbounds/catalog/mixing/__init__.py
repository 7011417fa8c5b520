"""The slides of Rostamizadeh and Mohri, and the other bounds that hold for dependent data."""
