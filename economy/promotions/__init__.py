"""Other rewards and prices for a while. No worker starts or ends one: reads ask the clock."""
